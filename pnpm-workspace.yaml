packages:
  - packages/*
  - apps/*
  - bench
  - checks
  - internal
  - interop
allowBuilds:
  esbuild: true
engineStrict: true
# The Kafka client's extras for producing and consuming records.
overrides:
  "@platformatic/kafka>@node-rs/crc32": "-"
  "@platformatic/kafka>protobufjs": "-"
# The client misreads tagged fields. pnpm takes a patched package's `engines` from its own files,
# so the patch lowers those too.
patchedDependencies:
  "@platformatic/kafka@1.35.0": patches/@platformatic__kafka@1.35.0.patch

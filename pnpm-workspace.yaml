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

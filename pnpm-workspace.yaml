packages:
  - packages/*
  - apps/*
  - bench
  - checks
  - interop
allowBuilds:
  esbuild: true
engineStrict: true

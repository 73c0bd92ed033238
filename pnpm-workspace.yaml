allowBuilds:
  esbuild: false
  unrs-resolver: false
  '@parcel/watcher': false

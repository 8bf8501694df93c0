version: v2
lint:
  use: [STANDARD]
  # Projects, Threads and Recordings were released under these names.
  except: [SERVICE_SUFFIX]
breaking:
  use: [FILE]

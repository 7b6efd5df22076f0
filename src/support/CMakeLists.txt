headrace_library(support
  SOURCES cores.cpp digest.cpp disk_cache.cpp dump.cpp files.cpp process.cpp settings.cpp
  USES fmt::fmt xxhash)

headrace_test(support
  SOURCES cores_test.cpp disk_cache_test.cpp files_test.cpp settings_test.cpp
  USES headrace_support)
target_compile_definitions(support_test PRIVATE HEADRACE_DOCS="${PROJECT_SOURCE_DIR}/docs")

# In Python, so that NumPy itself writes and reads the .npy files.
foreach(name build command examples fpga_devices npy run)
  add_test(NAME cli.${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "HEADRACE_PROGRAM=$<TARGET_FILE:headrace>;HEADRACE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()

headrace_test(devices
  SOURCES cpu_device_test.cpp loaded_code_test.cpp partition_test.cpp specialiser_test.cpp
    specialised_launch_test.cpp
  USES headrace_devices)

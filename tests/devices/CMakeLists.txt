headrace_test(devices
  SOURCES cpu_device_test.cpp loaded_code_test.cpp partition_test.cpp specialiser_test.cpp
    specialised_launch_test.cpp
  USES headrace_devices)

headrace_test(fpga_bus SOURCES fpga/buffer_unit_test.cpp fpga/bus_test.cpp
  USES headrace_devices headrace_fpga_units)
headrace_embed(fpga_bus_test unit_harness.inc fpga/unit_harness.v)

headrace_library(devices
  SOURCES
    devices.cpp
    cpu/code_format.cpp cpu/code_generator.cpp cpu/cpu_device.cpp
    cpu/cpu_kernel.cpp cpu/host.cpp cpu/launch_profile.cpp cpu/loaded_code.cpp cpu/mapping.cpp
    cpu/partition.cpp cpu/schedule.cpp cpu/thread_pool.cpp
    cpu/pipe_server.cpp cpu/workspace.cpp
    gpu/block_shape.cpp gpu/cuda_driver.cpp gpu/cuda_library.cpp gpu/gpu.cpp gpu/gpu_device.cpp
    gpu/gpu_kernel.cpp gpu/gpu_stream.cpp gpu/ptx_generator.cpp
    versions/assumptions.cpp versions/background.cpp versions/specialiser.cpp
    fpga/accelerator.cpp fpga/address_space.cpp fpga/axi_checker.cpp fpga/bench.cpp fpga/board.cpp
    fpga/memory_model.cpp fpga/pipe_network.cpp fpga/rtl_device.cpp fpga/rtl_kernel.cpp
    fpga/simulation.cpp fpga/sw_device.cpp fpga/sw_kernel.cpp fpga/verilator.cpp
  USES headrace_runtime headrace_print)
headrace_embed(headrace_devices model_files.inc fpga/model_entry.inc fpga/model_interface.h)

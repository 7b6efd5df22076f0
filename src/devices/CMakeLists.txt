headrace_library(devices
  SOURCES
    devices.cpp
    cpu/code_format.cpp cpu/code_generator.cpp cpu/cpu_device.cpp
    cpu/cpu_kernel.cpp cpu/host.cpp cpu/launch_profile.cpp cpu/loaded_code.cpp cpu/mapping.cpp
    cpu/partition.cpp cpu/schedule.cpp cpu/thread_pool.cpp
    cpu/workspace.cpp
    versions/assumptions.cpp versions/background.cpp versions/specialiser.cpp
  USES headrace_runtime headrace_print)

headrace_library(cli
  SOURCES
    array.cpp build_command.cpp build_fpga.cpp build_gpu.cpp
    devices_command.cpp element_type.cpp exec_command.cpp
    fault_report.cpp kernel_arguments.cpp npy.cpp output.cpp program.cpp range.cpp run_command.cpp synthesis.cpp
  USES headrace_devices headrace_report nlohmann_json::nlohmann_json)

add_executable(headrace main.cpp)
target_link_libraries(headrace PRIVATE headrace_cli CLI11::CLI11)
# Optimising CLI11 takes far longer than it could ever save.
target_compile_options(headrace PRIVATE -O0)
add_dependencies(headrace headrace-compiler headrace_icd)

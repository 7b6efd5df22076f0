add_library(headrace-compiler MODULE compiler.cpp)
target_link_libraries(headrace-compiler PRIVATE headrace_cpu headrace_gpu headrace_fpga)
target_link_options(headrace-compiler PRIVATE -Wl,-z,defs -Wl,--gc-sections
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

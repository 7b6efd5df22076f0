add_executable(overhead overhead.cpp)
target_link_libraries(overhead PRIVATE OpenCL fmt::fmt)
set_target_properties(overhead PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

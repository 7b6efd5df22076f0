add_subdirectory(opencl)

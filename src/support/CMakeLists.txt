add_library(headrace_support INTERFACE)
target_link_libraries(headrace_support INTERFACE fmt::fmt)

# The libraries that Headrace is built on. packages.txt names their Debian packages.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix
                OUTPUT_VARIABLE LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(LLVM_LIBRARY LLVM PATHS ${LLVM_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_LIBRARY clang-cpp PATHS ${LLVM_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)

# LLVM, and the owner of the headers that are precompiled for all of its users.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/llvm_headers.cpp CONTENT "")
add_library(headrace_llvm STATIC ${PROJECT_BINARY_DIR}/llvm_headers.cpp)
target_include_directories(headrace_llvm SYSTEM PUBLIC ${LLVM_PREFIX}/include)
target_link_libraries(headrace_llvm PUBLIC ${LLVM_LIBRARY})
target_precompile_headers(headrace_llvm PRIVATE
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h> <fmt/format.h>
  <filesystem> <map> <optional> <span> <variant>)

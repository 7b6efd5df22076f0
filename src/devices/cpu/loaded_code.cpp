#include "devices/cpu/loaded_code.h"

#include "devices/cpu/pipe_server.h"
#include "support/error.h"

#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <system_error>

namespace headrace::cpu_device {
namespace {

/// Asks the libraries themselves, so that a host's own function of the same name is not found.
void* find_function(const std::string& name) {
  if (name == cpu_pipe_symbol)
    return reinterpret_cast<void*>(&PipeServer::serve_this_thread);
  for (const char* library : {"libm.so.6", "libc.so.6", "libgcc_s.so.1"}) {
    void* handle = dlopen(library, RTLD_LAZY);
    if (void* address = handle ? dlsym(handle, name.c_str()) : nullptr)
      return address;
  }
  throw InternalError("the code calls '" + name + "', which the C library does not have");
}

} // namespace

LoadedCode::LoadedCode(const CodeImage& image) {
  const std::size_t size = image.bytes.size();
  if (image.entry >= size)
    throw InternalError("the code's entry lies outside it");
  pages_.reserve(size);
  std::byte* start = pages_.data();
  std::memcpy(start, image.bytes.data(), size);

  for (const CodeImage::Fixup& fixup : image.fixups) {
    std::uint64_t word = 0;
    if (fixup.offset > size || size - fixup.offset < sizeof word)
      throw InternalError("a fixup lies outside its code");
    std::memcpy(&word, start + fixup.offset, sizeof word);
    word += reinterpret_cast<std::uintptr_t>(fixup.symbol.empty() ? start
                                                                  : find_function(fixup.symbol));
    std::memcpy(start + fixup.offset, &word, sizeof word);
  }

  if (mprotect(start, size, PROT_READ | PROT_EXEC) != 0)
    throw InternalError("cannot make code executable: " + std::generic_category().message(errno));
  __builtin___clear_cache(reinterpret_cast<char*>(start), reinterpret_cast<char*>(start + size));
  entry_ = reinterpret_cast<CpuEntry*>(start + image.entry);
}

} // namespace headrace::cpu_device

#include "runtime/compiler_library.h"

#include "support/error.h"

#include <fmt/core.h>

#include <array>
#include <climits>
#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>

namespace headrace {
namespace {

std::filesystem::path compiler_path() {
  return library_folder() / "libheadrace-compiler.so";
}

const Compiler& load_compiler() {
  // RTLD_LOCAL keeps our LLVM from any other that the process loads.
  void* library = dlopen(compiler_path().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library ? dlsym(library, "headrace_compiler") : nullptr;
  if (!entry)
    throw InternalError(fmt::format("cannot load the compiler: {}", dlerror()));
  return *reinterpret_cast<decltype(&headrace_compiler)>(entry)();
}

std::string read_identity() {
  struct stat file{};
  if (stat(compiler_path().c_str(), &file) != 0)
    return "missing";
  return fmt::format("{} {} {}.{}", HEADRACE_VERSION, file.st_size, file.st_mtim.tv_sec,
                     file.st_mtim.tv_nsec);
}

} // namespace

std::filesystem::path library_folder() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&library_folder), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  std::filesystem::path name = object->l_name;
  if (name.empty())
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";

  // The name may be relative to a working folder that the host has since left. The origin is not.
  std::array<char, PATH_MAX> origin{};
  dlinfo(object, RTLD_DI_ORIGIN, origin.data());
  return std::filesystem::weakly_canonical(origin.data() / name.filename()).parent_path();
}

const Compiler& compiler() {
  static const Compiler& loaded = load_compiler();
  return loaded;
}

const std::string& compiler_identity() {
  // Never destroyed, since other threads may still build while the process exits.
  static const auto* identity = new std::string(read_identity());
  return *identity;
}

} // namespace headrace

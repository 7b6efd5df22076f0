#include "api/opencl/info.h"

#include "api/opencl/errors.h"

namespace headrace::opencl {

Info info::text(std::string_view characters) {
  return Info(characters) + '\0';
}

Info info::joined(const std::vector<std::string>& words, char separator) {
  std::string all;
  for (const std::string& word : words)
    all += all.empty() ? word : separator + word;
  return text(all);
}

Info info::versioned(const std::vector<std::string>& names, cl_version version) {
  Info entries;
  for (const std::string& name : names) {
    cl_name_version entry{.version = version};
    name.copy(entry.name, sizeof entry.name - 1);
    entries += value<cl_name_version>(entry);
  }
  return entries;
}

void reply(const Info& answer, std::size_t capacity, void* bytes, std::size_t* size) {
  if (bytes) {
    require(capacity >= answer.size(), CL_INVALID_VALUE);
    answer.copy(static_cast<char*>(bytes), answer.size());
  }
  if (size)
    *size = answer.size();
}

} // namespace headrace::opencl

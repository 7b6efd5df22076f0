#include "support/dump.h"

#include "support/files.h"

namespace headrace {

Dump Dump::inside(std::string_view name) const {
  return enabled() ? Dump{folder / name, kinds} : *this;
}

void Dump::write(DumpKind kind, std::string_view name, std::string_view text) const {
  if (!wants(kind))
    return;
  create_folder(folder);
  write_file(folder / name, text);
}

} // namespace headrace

#include "support/dump.h"
#include "support/files.h"
#include "support/scratch_folder.h"
#include "support/throws_input_error.h"

namespace headrace {
namespace {

namespace fs = std::filesystem;

struct Files : testing::Test {
  ScratchFolder folder;
  std::string file = folder / "file";
};

TEST_F(Files, AFileThatIsNotCommittedLeavesNoTrace) {
  write_file(file, "old");
  StagedFile(file).append("new");
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Files, ReplacingKeepsLinksAndPermissions) {
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  write_file(file, "old");
  fs::permissions(file, private_file);
  fs::create_symlink(file, folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), private_file);
}

TEST_F(Files, ErrorsNameTheFileAndTheReason) {
  const std::string here = folder.path();
  EXPECT_THAT([&] { read_file(file); },
              throws_input_error("cannot read " + file + ": No such file or directory"));
  EXPECT_THAT([&] { read_file(here); },
              throws_input_error("cannot read " + here + ": Is a directory"));
  EXPECT_THAT([&] { write_file(here, ""); },
              throws_input_error("cannot write " + here + ": it is not a regular file"));
  EXPECT_THAT([&] { write_file(file + "/a", ""); },
              throws_input_error("cannot write " + file + "/a: No such file or directory"));
  write_file(file, "");
  EXPECT_THAT([&] { create_folder(file + "/a"); },
              throws_input_error("cannot create " + file + "/a: Not a directory"));
}

TEST_F(Files, ADumpWritesOnlyTheKindsThatAreWanted) {
  const Dump dump = Dump{folder / "dump", {DumpKind::ir}}.inside("kernel");
  dump.write(DumpKind::ir, "a.ll", "text");
  dump.write(DumpKind::assembly, "a.s", "text");
  EXPECT_EQ(read_file(folder / "dump/kernel/a.ll"), "text");
  EXPECT_FALSE(fs::exists(folder / "dump/kernel/a.s"));
  EXPECT_FALSE(Dump{}.inside("kernel").enabled());
}

} // namespace
} // namespace headrace

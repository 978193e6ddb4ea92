#include "base/whole_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/error.h"
#include "files/draft.h"
#include "files/file_kind.h"

namespace scorequant {
namespace {

// The cause comes first, because a long message loses its end.
void CheckRead(bool succeeded, const char* path) {
  if (succeeded) return;
  Fail(Status::kIoError, std::generic_category().message(errno),
       ": cannot read '", path, "'");
}

}  // namespace

std::string ReadWholeFile(const char* path, int64_t max_bytes) {
  const auto check_size = [&](int64_t bytes) {
    if (bytes <= max_bytes) return;
    Fail(Status::kLimitExceeded, "the file is past the limit of ",
         max_bytes >> 20, " MiB: '", path, "'");
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fopen(path, "re"), fclose);
  struct stat status {};
  CheckRead(file && fstat(fileno(file.get()), &status) == 0, path);
  check_size(status.st_size);

  // A pipe does not tell its size.
  std::string text;
  text.reserve(status.st_size);
  std::array<char, 16384> block{};
  const auto read_block = [&] {
    return read(fileno(file.get()), block.data(), block.size());
  };
  while (const ssize_t count = Uninterrupted(read_block)) {
    CheckRead(count > 0, path);
    check_size(std::ssize(text) + count);
    text.append(block.data(), count);
  }
  return text;
}

void ReplaceWholeFile(const char* path, std::string_view text) {
  if (HoldsAnotherKind(path, FileKind::kRule)) {
    Fail(Status::kIoError,
         "the file holds something other than a rule, so choose another name "
         "or remove it first: will not overwrite '",
         path, "'");
  }
  try {
    Draft draft(path);
    WriteAll(draft.descriptor(), text);
    draft.Commit();
  } catch (const WriteError& error) {
    Fail(Status::kIoError, error.what(), ": cannot write '", path, "'");
  }
}

}  // namespace scorequant

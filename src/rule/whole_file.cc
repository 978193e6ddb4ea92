#include "rule/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <tuple>

#include "numerics/error.h"

namespace scorequant {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

 private:
  int number_;
};

// The cause comes first, because a long message loses its end.
void CheckSystem(bool succeeded, const char* action, const char* path) {
  if (succeeded) return;
  Fail(Status::kIoError, std::generic_category().message(errno), ": cannot ",
       action, " '", path, "'");
}

// The last link may point to a file that does not exist yet.
std::filesystem::path FollowLinks(std::filesystem::path path) {
  constexpr int kMostLinks = 40;  // As the kernel.
  for (int i = 0; i < kMostLinks; ++i) {
    std::error_code not_a_link;
    const auto target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

// Creates a file that no other thread or process has, and says its name.
int CreateTemporary(const std::filesystem::path& folder, mode_t mode,
                    std::filesystem::path& name) {
  for (int64_t attempt = 0;; ++attempt) {
    name = folder / Text(".scorequant-", getpid(), "-", attempt, ".tmp");
    const int number =
        open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (number >= 0 || errno != EEXIST) return number;
  }
}

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
    if (count < 0) return false;
    text.remove_prefix(count);
  }
  return true;
}

}  // namespace

std::string ReadWholeFile(const char* path, int64_t max_bytes) {
  const auto check_size = [&](int64_t bytes) {
    if (bytes <= max_bytes) return;
    Fail(Status::kLimitExceeded, "the file is past the limit of ",
         max_bytes >> 20, " MiB: '", path, "'");
  };
  const Descriptor file(open(path, O_RDONLY | O_CLOEXEC));
  struct stat status {};
  CheckSystem(file.number() >= 0 && fstat(file.number(), &status) == 0, "read",
              path);
  check_size(status.st_size);

  // A pipe does not tell its size.
  std::string text;
  text.reserve(status.st_size);
  std::array<char, 16384> block{};
  while (const ssize_t count = TEMP_FAILURE_RETRY(
             read(file.number(), block.data(), block.size()))) {
    CheckSystem(count > 0, "read", path);
    check_size(std::ssize(text) + count);
    text.append(block.data(), count);
  }
  return text;
}

void ReplaceWholeFile(const char* path, std::string_view text) {
  struct stat old {};
  const bool exists = stat(path, &old) == 0;
  CheckSystem(exists || errno == ENOENT, "write", path);
  if (exists && !S_ISREG(old.st_mode)) {
    Fail(Status::kIoError, "not a regular file: cannot replace '", path, "'");
  }
  // A rename would get past a file's write protection.
  CheckSystem(!exists || faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0,
              "write", path);

  const std::filesystem::path target = FollowLinks(path);
  const std::filesystem::path folder =
      target.has_parent_path() ? target.parent_path() : ".";
  std::filesystem::path temporary;
  const Descriptor file(
      CreateTemporary(folder, exists ? 0600 : 0666, temporary));
  CheckSystem(file.number() >= 0, "write", path);
  if (exists) {
    // As far as this user and this file system allow.
    std::ignore = fchown(file.number(), -1, old.st_gid);
    std::ignore = fchown(file.number(), old.st_uid, -1);
    std::ignore = fchmod(file.number(), old.st_mode & 0777);
  }
  if (!WriteAll(file.number(), text) || fsync(file.number()) != 0 ||
      rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    CheckSystem(false, "write", path);
  }

  // Makes the rename durable. The file is replaced by now, so this cannot fail.
  const Descriptor entries(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (entries.number() >= 0) fsync(entries.number());
}

}  // namespace scorequant

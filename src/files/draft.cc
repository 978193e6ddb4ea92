#include "files/draft.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

namespace scorequant {
namespace {

void CheckWrite(bool succeeded) {
  if (!succeeded) throw WriteError(std::generic_category().message(errno));
}

}  // namespace

std::vector<std::filesystem::path> LinkChain(std::filesystem::path path) {
  constexpr size_t kMostLinks = 40;  // As the kernel.
  std::vector<std::filesystem::path> chain;
  chain.push_back(std::move(path));
  while (chain.size() <= kMostLinks) {
    std::error_code not_a_link;
    const auto target = std::filesystem::read_symlink(chain.back(), not_a_link);
    if (not_a_link) break;
    chain.push_back(chain.back().parent_path() / target);
  }
  return chain;
}

void WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = Uninterrupted(
        [&] { return write(descriptor, bytes.data(), bytes.size()); });
    CheckWrite(count >= 0);
    bytes.remove_prefix(count);
  }
}

Draft::Draft(const char* path, std::atomic<const char*>* listed)
    : listed_(listed) {
  struct stat old {};
  const bool exists = stat(path, &old) == 0;
  CheckWrite(exists || errno == ENOENT);
  if (exists && !S_ISREG(old.st_mode)) throw WriteError("not a regular file");
  // A rename would get past a file's write protection.
  CheckWrite(!exists || faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0);

  const std::filesystem::path target = LinkChain(path).back();
  target_ = target.native();
  folder_ = target.has_parent_path() ? target.parent_path().native() : ".";
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    name_ = folder_ + "/.scorequant-" + std::to_string(getpid()) + "-" +
            std::to_string(attempt) + ".part";
    if (access(name_.c_str(), F_OK) == 0) continue;  // Not ours to list.
    List(name_.c_str());
    descriptor_ = open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       exists ? 0600 : 0666);
    if (descriptor_ < 0) List(nullptr);
    CheckWrite(descriptor_ >= 0 || errno == EEXIST);
  }
  if (exists) {
    // As far as this user and this file system allow.
    std::ignore = fchown(descriptor_, -1, old.st_gid);
    std::ignore = fchown(descriptor_, old.st_uid, -1);
    std::ignore = fchmod(descriptor_, old.st_mode & 0777);
  }
}

Draft::~Draft() {
  if (!name_.empty()) {
    unlink(name_.c_str());
    List(nullptr);
  }
  close(descriptor_);
}

void Draft::List(const char* name) {
  if (listed_ != nullptr) *listed_ = name;
}

void Draft::Commit() {
  CheckWrite(fsync(descriptor_) == 0 &&
             rename(name_.c_str(), target_.c_str()) == 0);
  List(nullptr);
  name_.clear();

  // Makes the rename durable. The file is replaced by now, so this cannot fail.
  const int entries = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  if (entries < 0) return;
  fsync(entries);
  close(entries);
}

}  // namespace scorequant

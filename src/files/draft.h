// A file that appears whole or not at all. The command compiles this too, so it
// uses nothing else of the library.

#ifndef SCOREQUANT_FILES_DRAFT_H_
#define SCOREQUANT_FILES_DRAFT_H_

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace scorequant {

// The message is the cause alone, such as "Permission denied".
class WriteError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// `path`, then each symbolic link's target in turn. The last need not exist.
std::vector<std::filesystem::path> LinkChain(std::filesystem::path path);

// Repeats a system call for as long as signals interrupt it.
auto Uninterrupted(const auto& call) {
  auto result = call();
  while (result == -1 && errno == EINTR) result = call();
  return result;
}

void WriteAll(int descriptor, std::string_view bytes);

// An empty file beside `path`, which replaces `path` on Commit and is removed
// otherwise. Links are followed, and an older file hands on its owner, group
// and permissions.
class Draft {
 public:
  // `listed` holds the draft's name while it may exist, for a signal handler.
  explicit Draft(const char* path, std::atomic<const char*>* listed = nullptr);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  int descriptor() const { return descriptor_; }

  void Commit();

 private:
  void List(const char* name);

  std::atomic<const char*>* listed_;
  std::string target_;
  std::string folder_;
  std::string name_;  // Empty once committed.
  int descriptor_ = -1;
};

}  // namespace scorequant

#endif  // SCOREQUANT_FILES_DRAFT_H_

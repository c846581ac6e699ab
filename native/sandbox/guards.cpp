#include "guards.h"

#include <fcntl.h>
#include <linux/mount.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <thread>

#include "namespace.h"

// glibc 2.28 lacks it, and the kernel's header that has it clashes with <fcntl.h>.
#ifndef AT_RECURSIVE
#define AT_RECURSIVE 0x8000
#endif

namespace flickmux::sandbox {
namespace {

// The sticky bit marks a stand-in. See src/platform/stand-in.ts.
constexpr mode_t standInFolder = 01755;
constexpr mode_t standInFile = 01644;

// False where nothing can be made, so that the program cannot make it either.
bool makeStandIn(const Guard& guard) {
  const char* path = guard.path.c_str();
  if (!guard.text)
    return mkdir(path, standInFolder) == 0 ? chmod(path, standInFolder) == 0 : errno == EEXIST;
  // Git fails on one that is still empty.
  const std::string draft = guard.path.string() + "." + std::to_string(getpid());
  if (!(std::ofstream(draft) << *guard.text << std::flush)) return false;
  chmod(draft.c_str(), standInFile);
  const bool isMade =
      link(draft.c_str(), path) == 0 || errno == EEXIST || rename(draft.c_str(), path) == 0;
  unlink(draft.c_str());
  return isMade;
}

bool isStillAt(const Descriptor& file, const Guard& guard) {
  struct stat held {};
  struct stat named {};
  return fstat(file.get(), &held) == 0 && lstat(guard.path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

// The lock keeps another sandbox from removing it, and a cleaner of /tmp too.
std::optional<Descriptor> hold(const Guard& guard) {
  while (true) {
    const int opened = open(guard.path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (opened >= 0) {
      Descriptor file(opened, guard.path);
      flock(file.get(), LOCK_SH);
      if (isStillAt(file, guard)) return file;
    } else if (errno != ENOENT) {
      return std::nullopt;
    } else if (!makeStandIn(guard)) {
      if (errno == EROFS || errno == EACCES) return std::nullopt;
      checked(-1, "guarding " + guard.path.string());
    }
  }
}

bool isUntouchedStandIn(const Descriptor& file, const Guard& guard) {
  struct stat status {};
  if (!isStillAt(file, guard) || fstat(file.get(), &status) < 0) return false;
  if (!guard.text) return status.st_mode == (S_IFDIR | standInFolder);
  return status.st_mode == (S_IFREG | standInFile) &&
         std::cmp_equal(status.st_size, guard.text->size());
}

bool cover(const Guard& guard) {
  const char* path = guard.path.c_str();
  struct statx status {};
  if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, 0, &status) < 0) return errno == ENOENT;
  if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) return true;
  const int flags = OPEN_TREE_CLONE | AT_RECURSIVE | AT_SYMLINK_NOFOLLOW;
  const auto tree = syscall(__NR_open_tree, AT_FDCWD, path, flags);
  if (tree < 0) return errno == ENOENT;
  mount_attr limits{};
  limits.attr_set = MOUNT_ATTR_RDONLY;
  const bool isCovered =
      syscall(__NR_mount_setattr, tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &limits, sizeof limits) ==
          0 &&
      syscall(__NR_move_mount, tree, "", AT_FDCWD, path, MOVE_MOUNT_F_EMPTY_PATH) == 0;
  close(static_cast<int>(tree));
  return isCovered || errno == ENOENT;
}

void coverAll(const Namespace& mounts, const std::vector<Guard>& guards) {
  mounts.visit("keeping files read-only", [&] { return std::ranges::all_of(guards, cover); });
}

// Waits for files to appear, and tells whether one of them has a guard's name.
bool awaitReplacement(const Descriptor& watcher, const std::vector<Guard>& guards) {
  alignas(inotify_event) std::array<char, 4096> events{};
  const int size =
      checked(static_cast<int>(read(watcher.get(), events.data(), events.size())), "inotify");
  for (std::size_t at = 0; std::cmp_less(at, size);) {
    const auto* event = reinterpret_cast<const inotify_event*>(&events.at(at));
    const auto isNamed = [event](const Guard& guard) {
      return guard.path.filename() == event->name;
    };
    // One with no name says that others were lost.
    if (event->len == 0 || std::ranges::any_of(guards, isNamed)) return true;
    at += sizeof *event + event->len;
  }
  return false;
}

}  // namespace

Guards::Guards(std::vector<Guard> guards) : guards_(std::move(guards)) {
  for (const Guard& guard : guards_) {
    if (auto lock = hold(guard)) held_.push_back({guard, std::move(*lock)});
  }
}

Guards::~Guards() {
  for (const auto& [guard, lock] : held_) {
    // A folder goes only if it is empty.
    if (flock(lock.get(), LOCK_EX | LOCK_NB) == 0 && isUntouchedStandIn(lock, guard)) {
      std::remove(guard.path.c_str());
    }
  }
}

void Guards::keepUp(pid_t inside,
                    const std::function<void(const std::exception&)>& onFailure) const {
  if (guards_.empty()) return;
  Descriptor watcher(inotify_init1(IN_CLOEXEC), "inotify (see fs.inotify.max_user_instances)");
  for (const Guard& guard : guards_) {
    const auto folder = guard.path.parent_path();
    checked(inotify_add_watch(watcher.get(), folder.c_str(), IN_CREATE | IN_MOVED_TO),
            "watching " + folder.string());
  }
  Namespace mounts(inside, "mnt");
  coverAll(mounts, guards_);
  std::thread([watcher = std::move(watcher), mounts = std::move(mounts), guards = guards_,
               onFailure] {
    try {
      while (true) {
        if (awaitReplacement(watcher, guards)) coverAll(mounts, guards);
      }
    } catch (const std::exception& error) {
      onFailure(error);
    }
  }).detach();
}

}  // namespace flickmux::sandbox

#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace flickmux::evdev {

// Passes on the result of a system call, or throws "`failure`: what errno says".
inline int checked(int result, const std::string& failure) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), failure);
  return result;
}

class Descriptor {
 public:
  Descriptor(int opened, const std::string& failure) : number_(checked(opened, failure)) {}
  ~Descriptor() { close(number_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace flickmux::evdev

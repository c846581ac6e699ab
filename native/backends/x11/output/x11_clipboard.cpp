#include "backends/x11/output/x11_clipboard.h"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <exception>
#include <thread>
#include <utility>

#include "backends/x11/output/selection_owner.h"
#include "backends/x11/output/selection_reader.h"

namespace flickmux::x11 {
namespace {

// Bounds the wait for an application that polls the clipboard.
constexpr std::chrono::seconds kQuietPatience{3};

// glibc would keep the megabytes that a copied image passed through.
void returnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void keepServing(std::unique_ptr<SelectionOwner> owner) {
  pthread_setname_np(pthread_self(), "flickmux-clip");
  returnFreedMemory();
  try {
    owner->serveUntilReplaced();
  } catch (const std::exception&) {
    // The display has gone, and its clipboard with it.
    return;
  }
  owner.reset();
  returnFreedMemory();
}

class X11Clipboard : public Clipboard {
 public:
  explicit X11Clipboard(const std::string& display) : display_(display), screen_(display) {}

  void save() override { saved_ = readClipboard(screen_); }

  void offer(const std::string& text, std::uint64_t window) override {
    Formats formats;
    for (const char* name : {"UTF8_STRING", "text/plain;charset=utf-8"}) {
      const xcb_atom_t atom = screen_.atom(name);
      formats.push_back({.target = atom, .type = atom, .bytes = text});
    }
    window_ = static_cast<xcb_window_t>(window);
    offer_ = std::make_unique<SelectionOwner>(display_, std::move(formats));
    offer_->claim();
  }

  bool holdsOffer() override { return offer_ && offer_->owns(); }

  bool awaitFetch(std::chrono::milliseconds patience) override {
    const auto deadline = Clock::now() + patience;
    while (const auto service = offer_->serve(deadline)) {
      if (service->delivered && isApplication(service->requestor)) return true;
    }
    return false;
  }

  void awaitQuiet(std::chrono::milliseconds quiet) override {
    const auto latest = Clock::now() + kQuietPatience;
    auto deadline = Clock::now() + quiet;
    while (const auto service = offer_->serve(deadline)) {
      if (isApplication(service->requestor)) deadline = std::min(Clock::now() + quiet, latest);
    }
  }

  void reserve() override { offer_->reserveFor(window_); }

  void restore() override {
    // Made before the check, so that its claim also yields to a copy that comes after the check.
    auto owner = std::make_unique<SelectionOwner>(display_, std::move(saved_));
    if (holdsOffer()) {
      owner->claim();
      std::thread(keepServing, std::move(owner)).detach();
    }
    // Some program may have asked for the text just now.
    if (offer_) std::exchange(offer_, nullptr)->serveUntilReplaced();
  }

 private:
  // Applications ask through a hidden window.
  bool isApplication(xcb_window_t requestor) const {
    return screen_.haveSameClient(requestor, window_);
  }

  std::string display_;
  Screen screen_;
  Formats saved_;
  std::unique_ptr<SelectionOwner> offer_;
  xcb_window_t window_ = XCB_NONE;
};

}  // namespace

std::unique_ptr<Clipboard> openClipboard(const std::string& display) {
  return std::make_unique<X11Clipboard>(display);
}

}  // namespace flickmux::x11

#pragma once

#include <map>
#include <utility>

#include "backends/x11/output/selection.h"

namespace flickmux::x11 {

// Serves formats as the clipboard, on a connection of its own.
class SelectionOwner {
 public:
  // A step in answering a program.
  struct Service {
    // XCB_NONE if the event was about something else.
    xcb_window_t requestor = XCB_NONE;
    // It now has the whole of a format.
    bool delivered = false;
  };

  SelectionOwner(const std::string& display, Formats formats);

  // Takes the clipboard, or empties it if there are no formats. It does neither if something has
  // been copied since construction.
  void claim();
  bool owns() const;
  // Refuses every program but the one that owns this window.
  void reserveFor(xcb_window_t window) { reservedFor_ = window; }
  // Handles one event. Nothing once the deadline has passed.
  std::optional<Service> serve(std::optional<Clock::time_point> deadline);
  // Sleeps between requests, and returns when something else is copied.
  void serveUntilReplaced();

 private:
  // A format that is too large for one property goes piece by piece (INCR).
  struct Transfer {
    const Format* format;
    std::size_t sent;
  };
  using Destination = std::pair<xcb_window_t, xcb_atom_t>;

  xcb_timestamp_t serverTime() const;
  Service answer(const xcb_selection_request_event_t& request);
  Service sendPiece(const Destination& to);
  void write(const Destination& to, xcb_atom_t type, std::uint8_t unitBits, const void* bytes,
             std::size_t size) const;
  void watch(xcb_window_t requestor) const;

  Screen screen_;
  Formats formats_;
  xcb_window_t window_ = createTransferWindow(screen_);
  xcb_atom_t clipboard_ = screen_.atom("CLIPBOARD");
  xcb_atom_t targets_ = screen_.atom("TARGETS");
  xcb_atom_t timestamp_ = screen_.atom("TIMESTAMP");
  xcb_atom_t incremental_ = screen_.atom("INCR");
  xcb_timestamp_t since_ = serverTime();
  std::map<Destination, Transfer> transfers_;
  std::optional<xcb_window_t> reservedFor_;
  bool replaced_ = false;
};

}  // namespace flickmux::x11

#include "backends/x11/output/selection_owner.h"

#include <algorithm>

#include "backends/x11/output/send_event.h"

namespace flickmux::x11 {
namespace {

// Half of the largest request that the core protocol has.
constexpr std::size_t kPieceBytes = 128 << 10;
constexpr std::chrono::seconds kLastTransfersPatience{2};

}  // namespace

SelectionOwner::SelectionOwner(const std::string& display, Formats formats)
    : screen_(display), formats_(std::move(formats)) {}

// Only events tell the time.
xcb_timestamp_t SelectionOwner::serverTime() const {
  write({window_, XCB_ATOM_WM_NAME}, XCB_ATOM_STRING, 8, "", 0);
  while (true) {
    const Event event = nextEvent(screen_, std::nullopt);
    if (const auto* change = eventAs<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
      return change->time;
    }
  }
}

void SelectionOwner::claim() {
  xcb_set_selection_owner(screen_.xcb(), formats_.empty() ? XCB_NONE : window_, clipboard_, since_);
  replaced_ = !owns();
}

bool SelectionOwner::owns() const {
  const auto cookie = xcb_get_selection_owner(screen_.xcb(), clipboard_);
  return screen_.expect(xcb_get_selection_owner_reply(screen_.xcb(), cookie, nullptr))->owner ==
         window_;
}

std::optional<SelectionOwner::Service> SelectionOwner::serve(
    std::optional<Clock::time_point> deadline) {
  const Event event = nextEvent(screen_, deadline);
  if (!event) return std::nullopt;
  if (const auto* request = eventAs<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST)) {
    return answer(*request);
  }
  if (const auto* change = eventAs<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
    if (change->state == XCB_PROPERTY_DELETE) return sendPiece({change->window, change->atom});
  }
  if (const auto* gone = eventAs<xcb_destroy_notify_event_t>(event, XCB_DESTROY_NOTIFY)) {
    std::erase_if(transfers_, [&](const auto& entry) { return entry.first.first == gone->window; });
  }
  if (eventAs<xcb_selection_clear_event_t>(event, XCB_SELECTION_CLEAR) != nullptr) replaced_ = true;
  return Service{};
}

void SelectionOwner::serveUntilReplaced() {
  while (!replaced_) {
    serve(std::nullopt);
  }
  const auto deadline = Clock::now() + kLastTransfersPatience;
  while (!transfers_.empty() && serve(deadline)) {
  }
  // The server may drop the last requests of a connection that has closed, and a program that gets
  // no answer may wait for ever.
  screen_.sync();
}

SelectionOwner::Service SelectionOwner::answer(const xcb_selection_request_event_t& request) {
  Destination to{request.requestor,
                 request.property == XCB_NONE ? request.target : request.property};
  const auto format = std::ranges::find(formats_, request.target, &Format::target);
  bool delivered = false;
  if (transfers_.erase(to) > 0) watch(request.requestor);
  if (request.target == targets_) {
    std::vector<xcb_atom_t> atoms{targets_, timestamp_};
    for (const Format& each : formats_) {
      atoms.push_back(each.target);
    }
    write(to, XCB_ATOM_ATOM, 32, atoms.data(), atoms.size() * sizeof(xcb_atom_t));
  } else if (request.target == timestamp_) {
    write(to, XCB_ATOM_INTEGER, 32, &since_, sizeof since_);
  } else if (format == formats_.end() ||
             (reservedFor_ && !screen_.haveSameClient(request.requestor, *reservedFor_))) {
    to.second = XCB_NONE;
  } else if (format->bytes.size() <= kPieceBytes) {
    write(to, format->type, format->unitBits, format->bytes.data(), format->bytes.size());
    delivered = true;
  } else {
    transfers_[to] = {&*format, 0};
    watch(request.requestor);
    const auto size = static_cast<std::uint32_t>(format->bytes.size());
    write(to, incremental_, 32, &size, sizeof size);
  }
  sendEvent(
      screen_.xcb(), request.requestor, XCB_EVENT_MASK_NO_EVENT,
      xcb_selection_notify_event_t{XCB_SELECTION_NOTIFY, 0, 0, request.time, request.requestor,
                                   request.selection, request.target, to.second});
  return {request.requestor, delivered};
}

// An empty piece ends the transfer.
SelectionOwner::Service SelectionOwner::sendPiece(const Destination& to) {
  const auto found = transfers_.find(to);
  if (found == transfers_.end()) return {};
  auto& [format, sent] = found->second;
  const std::size_t size = std::min(kPieceBytes, format->bytes.size() - sent);
  write(to, format->type, format->unitBits, format->bytes.data() + sent, size);
  sent += size;
  if (size == 0) {
    transfers_.erase(found);
    watch(to.first);
  }
  xcb_flush(screen_.xcb());
  return {to.first, size == 0};
}

void SelectionOwner::write(const Destination& to, xcb_atom_t type, std::uint8_t unitBits,
                           const void* bytes, std::size_t size) const {
  xcb_change_property(screen_.xcb(), XCB_PROP_MODE_REPLACE, to.first, to.second, type, unitBits,
                      size / (unitBits / 8), bytes);
}

// Only while it has a transfer, or each change to that window would wake this thread.
void SelectionOwner::watch(xcb_window_t requestor) const {
  const bool needed = std::ranges::any_of(
      transfers_, [&](const auto& entry) { return entry.first.first == requestor; });
  const std::uint32_t events =
      needed ? XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_STRUCTURE_NOTIFY : 0;
  xcb_change_window_attributes(screen_.xcb(), requestor, XCB_CW_EVENT_MASK, &events);
}

}  // namespace flickmux::x11

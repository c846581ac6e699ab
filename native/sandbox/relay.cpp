#include "relay.h"

#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <thread>

#include "namespace.h"

namespace flickmux::sandbox {
namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

Addresses lookUp(const std::string& host, const std::string& port) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const int problem = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found);
  if (problem != 0) throw std::runtime_error(host + ": " + gai_strerror(problem));
  return {found, freeaddrinfo};
}

// Gives the loopback interface this address, which may be that of a machine out here.
bool adopt(const addrinfo& address) {
  struct {
    nlmsghdr header;
    ifaddrmsg subject;
    rtattr attribute;
    in6_addr bytes;
  } request{};
  const bool isShort = address.ai_family == AF_INET;
  const std::size_t size = isShort ? sizeof(in_addr) : sizeof(in6_addr);
  const std::size_t offset =
      isShort ? offsetof(sockaddr_in, sin_addr) : offsetof(sockaddr_in6, sin6_addr);
  std::memcpy(&request.bytes, reinterpret_cast<const char*>(address.ai_addr) + offset, size);
  request.attribute.rta_type = IFA_LOCAL;
  request.attribute.rta_len = RTA_LENGTH(size);
  request.subject.ifa_family = address.ai_family;
  request.subject.ifa_prefixlen = size * 8;
  request.subject.ifa_flags = IFA_F_NODAD;
  request.subject.ifa_index = 1;
  request.header.nlmsg_type = RTM_NEWADDR;
  request.header.nlmsg_flags = NLM_F_REQUEST | NLM_F_CREATE;
  request.header.nlmsg_len = sizeof request - sizeof request.bytes + size;
  const int kernel = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
  return send(kernel, &request, request.header.nlmsg_len, 0) >= 0 && close(kernel) == 0;
}

Descriptor listenInside(const Route& route, pid_t member) {
  const Addresses address = lookUp(route.inside, route.port);
  // It only keeps a number for the socket that is made in there.
  Descriptor listener(open("/dev/null", O_RDONLY), "/dev/null");
  Namespace(member, "net").visit("offering " + route.host + ":" + route.port, [&] {
    const int made = socket(address->ai_family, SOCK_STREAM, 0);
    return made >= 0 && adopt(*address) && bind(made, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(made, SOMAXCONN) == 0 && dup2(made, listener.get()) >= 0 && close(made) == 0;
  });
  return listener;
}

// The name is looked up each time, since the machine may have moved to another network.
Descriptor connectOutside(const Route& route) {
  const Addresses addresses = lookUp(route.host, route.port);
  for (const addrinfo* one = addresses.get(); one != nullptr; one = one->ai_next) {
    const int made = socket(one->ai_family, SOCK_STREAM, 0);
    if (made < 0) continue;
    Descriptor server(made, "socket");
    // As long as Node waits for a connection. In there it is made already.
    const timeval patience{10, 0};
    setsockopt(made, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (connect(made, one->ai_addr, one->ai_addrlen) < 0) continue;
    const timeval forever{};
    setsockopt(made, SOL_SOCKET, SO_SNDTIMEO, &forever, sizeof forever);
    return server;
  }
  throw std::runtime_error("unreachable");
}

void pump(int from, int to) {
  const int on = 1;
  setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  std::array<char, 16384> chunk{};
  ssize_t size = 0;
  while ((size = read(from, chunk.data(), chunk.size())) > 0) {
    // A write is cut short when the agent is suspended.
    for (ssize_t sent = 0, count = 0; sent < size; sent += count) {
      count = write(to, chunk.data() + sent, size - sent);
      if (count < 0) return;
    }
  }
  shutdown(to, size == 0 ? SHUT_WR : SHUT_RDWR);
}

void serve(const Descriptor& client, const Route& route) {
  try {
    const Descriptor server = connectOutside(route);
    std::thread answers(pump, server.get(), client.get());
    pump(client.get(), server.get());
    answers.join();
  } catch (const std::exception&) {
    // The program sees its connection reset, and says so in its own way.
    const linger reset{1, 0};
    setsockopt(client.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  }
}

}  // namespace

void relay(const Route& route, pid_t member) {
  std::thread([route, listener = listenInside(route, member)] {
    while (true) {
      try {
        Descriptor client(accept(listener.get(), nullptr, nullptr), "accept");
        std::thread(serve, std::move(client), route).detach();
      } catch (const std::exception&) {
        // It has run out of descriptors or threads, until a connection ends.
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
  }).detach();
}

}  // namespace flickmux::sandbox

// An HTTP server that gives each connection one request, of bounded size and time. The library's
// own limits are for each read, and none applies to the number of headers.
#pragma once

#include <httplib.h>

#include <chrono>

namespace statecraft {

class BoundedHttp final : public httplib::Server {
 private:
  static constexpr std::chrono::seconds kLongestWait{2};
  static constexpr ssize_t kMostBytes = 65'536;

  class Request final : public httplib::Stream {
   public:
    explicit Request(Stream& inner) : inner_(inner) {}

    ssize_t read(char* bytes, size_t size) override {
      if (read_ > kMostBytes || std::chrono::steady_clock::now() > deadline_) return -1;
      const ssize_t got = inner_.read(bytes, size);
      read_ += got;
      return got;
    }
    ssize_t write(const char* bytes, size_t size) override { return inner_.write(bytes, size); }
    bool is_readable() const override { return inner_.is_readable(); }
    bool is_writable() const override { return inner_.is_writable(); }
    socket_t socket() const override { return inner_.socket(); }
    void get_remote_ip_and_port(std::string& ip, int& port) const override {
      inner_.get_remote_ip_and_port(ip, port);
    }
    void get_local_ip_and_port(std::string& ip, int& port) const override {
      inner_.get_local_ip_and_port(ip, port);
    }

   private:
    Stream& inner_;
    std::chrono::steady_clock::time_point deadline_ =
        std::chrono::steady_clock::now() + kLongestWait;
    ssize_t read_ = 0;
  };

  bool process_and_close_socket(socket_t socket) override {
    const bool served = httplib::detail::process_client_socket(
        socket, 1, 0, kLongestWait.count(), 0, [this](httplib::Stream& stream) {
          Request request(stream);
          bool closed = false;
          return process_request(request, true, closed, nullptr);
        });
    shutdown(socket, SHUT_RDWR);
    close(socket);
    return served;
  }
};

}  // namespace statecraft

#include "shared/transport/cipher.h"

#include <sodium.h>

#include <algorithm>

namespace statecraft {
namespace {

using Tag = std::array<uint8_t, kTagBytes>;
using Nonce = std::array<uint8_t, crypto_stream_chacha20_ietf_NONCEBYTES>;

void PutLittleEndian(uint64_t value, uint8_t* out) {
  for (size_t i = 0; i < sizeof value; ++i) out[i] = static_cast<uint8_t>(value >> (8 * i));
}

Nonce NonceOf(uint64_t number) {
  Nonce nonce{};
  PutLittleEndian(number, &nonce[4]);
  return nonce;
}

// The cipher for one short message, as nearly all packets are. libsodium's own AEAD call gives the
// same bytes, but makes the blocks of its stream one after another, and the tag in parts. Asking
// for four blocks at once, and for the tag of one padded copy, takes 310 ns in place of 450 for 36
// bytes, and 350 in place of 650 for 100.
class ShortMessage {
 public:
  static bool Fits(Bytes associated, Bytes text) {
    return associated.size() <= kTagBytes && text.size() <= kLongestText;
  }

  ShortMessage(const Key& key, uint64_t nonce) {
    crypto_stream_chacha20_ietf(stream_.data(), stream_.size(), NonceOf(nonce).data(), key.data());
  }
  ~ShortMessage() { sodium_memzero(stream_.data(), stream_.size()); }
  ShortMessage(const ShortMessage&) = delete;
  ShortMessage& operator=(const ShortMessage&) = delete;

  // Turns plain text into cipher text, or back.
  void Flip(std::span<uint8_t> text) const {
    for (size_t i = 0; i < text.size(); ++i) text[i] ^= stream_[kBlockBytes + i];
  }

  Tag TagOf(Bytes associated, Bytes cipher_text) const {
    std::array<uint8_t, kLongestText + 2 * kTagBytes> padded;
    size_t size = 0;
    for (const Bytes part : {associated, cipher_text}) {
      std::ranges::fill_n(&padded[size + part.size() / kTagBytes * kTagBytes], kTagBytes, 0);
      std::ranges::copy(part, &padded[size]);
      size += part.size() + -part.size() % kTagBytes;
    }
    PutLittleEndian(associated.size(), &padded[size]);
    PutLittleEndian(cipher_text.size(), &padded[size + sizeof(uint64_t)]);
    Tag tag{};
    crypto_onetimeauth_poly1305(tag.data(), padded.data(), size + kTagBytes, stream_.data());
    return tag;
  }

 private:
  static constexpr size_t kBlockBytes = 64;
  static constexpr size_t kLongestText = 3 * kBlockBytes;

  // The first block keys the tag.
  std::array<uint8_t, kBlockBytes + kLongestText> stream_;
};

}  // namespace

void Encrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer) {
  const std::span<uint8_t> text = buffer.first(buffer.size() - kTagBytes);
  if (!ShortMessage::Fits(associated, text)) {
    crypto_aead_chacha20poly1305_ietf_encrypt(buffer.data(), nullptr, text.data(), text.size(),
                                              associated.data(), associated.size(), nullptr,
                                              NonceOf(nonce).data(), key.data());
    return;
  }
  const ShortMessage cipher(key, nonce);
  cipher.Flip(text);
  std::ranges::copy(cipher.TagOf(associated, text), buffer.last<kTagBytes>().begin());
}

bool Decrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer) {
  if (buffer.size() < kTagBytes) return false;
  const std::span<uint8_t> text = buffer.first(buffer.size() - kTagBytes);
  if (!ShortMessage::Fits(associated, text)) {
    return crypto_aead_chacha20poly1305_ietf_decrypt(
               text.data(), nullptr, nullptr, buffer.data(), buffer.size(), associated.data(),
               associated.size(), NonceOf(nonce).data(), key.data()) == 0;
  }
  const ShortMessage cipher(key, nonce);
  if (crypto_verify_16(cipher.TagOf(associated, text).data(), &buffer[text.size()]) != 0)
    return false;
  cipher.Flip(text);
  return true;
}

}  // namespace statecraft

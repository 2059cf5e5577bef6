#include "shared/transport/cipher.h"

#include <gtest/gtest.h>
#include <sodium.h>

#include <vector>

#include "shared/base/random.h"

namespace statecraft {
namespace {

std::vector<uint8_t> Noise(size_t size, Random& random) {
  std::vector<uint8_t> bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random.Next());
  return bytes;
}

TEST(Cipher, EveryLengthGivesLibsodiumsBytesAndAnyChangedBitIsRefused) {
  Random random(1);
  for (size_t size = 0; size <= 1300; ++size) {
    const Key key = KeyPair::FromSecret(HashOf(std::to_string(size))).secret;
    const uint64_t number = random.Next();
    std::array<uint8_t, 12> nonce{};
    for (size_t i = 0; i < 8; ++i) nonce[4 + i] = static_cast<uint8_t>(number >> (8 * i));
    std::vector<uint8_t> header = Noise(1 + size % (kTagBytes + 1), random);
    const std::vector<uint8_t> plain = Noise(size + kTagBytes, random);
    std::vector<uint8_t> expected(plain.size());
    crypto_aead_chacha20poly1305_ietf_encrypt(expected.data(), nullptr, plain.data(), size,
                                              header.data(), header.size(), nullptr, nonce.data(),
                                              key.data());
    std::vector<uint8_t> sealed = plain;
    Encrypt(key, number, header, sealed);
    ASSERT_EQ(sealed, expected) << size;

    const auto opens = [&](uint64_t as, std::vector<uint8_t> copy) {
      return Decrypt(key, as, header, copy);
    };
    for (std::vector<uint8_t>* part : {&header, &sealed}) {
      const size_t bit = random.Next() % (8 * part->size());
      (*part)[bit / 8] ^= 1U << bit % 8;
      ASSERT_FALSE(opens(number, sealed)) << size;
      (*part)[bit / 8] ^= 1U << bit % 8;
    }
    ASSERT_FALSE(opens(number + 1, sealed));
    ASSERT_TRUE(Decrypt(key, number, header, sealed));
    ASSERT_TRUE(std::ranges::equal(std::span(sealed).first(size), std::span(plain).first(size)));
  }
}

}  // namespace
}  // namespace statecraft

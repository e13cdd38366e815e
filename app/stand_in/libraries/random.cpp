#include <cuda_runtime.h>
#include <curand.h>

#include <array>
#include <cmath>
#include <numbers>

#include "stand_in/libraries/library_call.hpp"

// cuRAND's generators for the host. Its default deals numbers from 4,096 of the sequences that kernels can have too.

/// Marsaglia's xorwow. Its five words change linearly, so a jump along the sequence is a matrix of bits.
struct curandGenerator_st {  // NOLINT(readability-identifier-naming)
    using Words = std::array<unsigned, 5>;
    struct Sequence {
        Words words;
        unsigned count;

        unsigned next() {
            const unsigned mixed = words[0] ^ words[0] >> 2;
            words = {words[1], words[2], words[3], words[4], words[4] ^ words[4] << 4 ^ mixed ^ mixed << 1};
            return words[4] + (count += 362437);
        }
    };

    bool on_host = false;
    cudaStream_t stream = nullptr;
    unsigned long long seed = 0, offset = 0, dealt = 0;
    std::vector<Sequence> sequences;  ///< Empty until the first number.
};

namespace {

using Generator = curandGenerator_st;
using Jump = std::array<Generator::Words, 160>;  ///< What becomes of each bit.

constexpr std::size_t sequence_count = 4096;

Generator::Words after_jump(const Jump& jump, const Generator::Words& words) {
    Generator::Words result{};
    for (std::size_t bit = 0; bit < jump.size(); ++bit) {
        for (std::size_t i = 0; i < result.size(); ++i) result[i] ^= jump[bit][i] & -(words[bit / 32] >> bit % 32 & 1);
    }
    return result;
}

/// The sequences start 2^67 steps apart.
Jump jump_to_next_sequence() {
    Jump jump{};
    for (std::size_t bit = 0; bit < jump.size(); ++bit) {
        Generator::Sequence one{};
        one.words[bit / 32] = 1U << bit % 32;
        one.next();
        jump[bit] = one.words;
    }
    for (int doubling = 0; doubling < 67; ++doubling) {
        const Jump half = jump;
        for (Generator::Words& words : jump) words = after_jump(half, words);
    }
    return jump;
}

/// The sequence whose turn it is.
Generator::Sequence& deal(Generator& generator) {
    if (generator.sequences.empty()) {
        static const Jump jump = jump_to_next_sequence();
        const unsigned low = 1099087573 * (static_cast<unsigned>(generator.seed) ^ 0xaad26b49);
        const unsigned high = 2591861531U * (static_cast<unsigned>(generator.seed >> 32) ^ 0xf7dcefdd);
        Generator::Sequence each{{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
                                 6615241 + low + high};
        for (; generator.sequences.size() < sequence_count; each.words = after_jump(jump, each.words))
            generator.sequences.push_back(each);
        for (generator.dealt = 0; generator.dealt < generator.offset;) deal(generator).next();
    }
    return generator.sequences[generator.dealt++ % sequence_count];
}

/// Above 0, and up to 1.
template <typename T>
T uniform_from(Generator::Sequence& sequence) {
    if constexpr (sizeof(T) == 4) return static_cast<float>(sequence.next()) * 0x1p-32F + 0x1p-33F;
    const unsigned long long low = sequence.next(), high = sequence.next();
    return static_cast<T>(static_cast<double>(low ^ high << 21) * 0x1p-53 + 0x1p-54);
}

/// `make` gives the next `Together` numbers.
template <std::size_t Together, typename T, typename Make>
curandStatus_t generate(const char* name, Generator* generator, T* out, std::size_t count, const Make& make) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (count % Together != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    std::vector<T> numbers(generator->on_host ? 0 : count);
    for (std::size_t i = 0; i < count; i += Together)
        make(deal(*generator), (generator->on_host ? out : numbers.data()) + i);
    if (generator->on_host) return CURAND_STATUS_SUCCESS;
    return gridlens::stand_in::status_of(CURAND_STATUS_LAUNCH_FAILURE, [&] {
        gridlens::stand_in::LibraryCall(name, generator->stream, 0, static_cast<double>(count * sizeof(T)))
            .write(out, numbers.data(), count);
    });
}

template <typename T>
curandStatus_t generate_uniform(const char* name, Generator* generator, T* out, std::size_t count) {
    return generate<1>(name, generator, out, count,
                       [](Generator::Sequence& from, T* to) { *to = uniform_from<T>(from); });
}

/// By Box and Muller's method.
template <typename T>
curandStatus_t generate_normal(const char* name, Generator* generator, T* out, std::size_t count, T mean, T spread,
                               bool as_exponent = false) {
    return generate<2>(name, generator, out, count, [&](Generator::Sequence& from, T* to) {
        const T radius = std::sqrt(-2 * std::log(uniform_from<T>(from))),
                angle = 2 * std::numbers::pi_v<T> * uniform_from<T>(from);
        for (const T part : {std::sin(angle), std::cos(angle)})
            *to++ = as_exponent ? std::exp(mean + spread * radius * part) : mean + spread * radius * part;
    });
}

template <typename Change>
curandStatus_t with_generator(Generator* generator, const Change& change) {
    if (generator) change();
    return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
    if (type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) {
        gridlens::stand_in::call("library_remark",
                                 "cuRAND's generators all give the numbers of its default one here, so those of "
                                 "another differ from a GPU's.");
    }
    *generator = new Generator;
    return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
    curandCreateGenerator(generator, type);
    return with_generator(*generator, [&] { (*generator)->on_host = true; });
}
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return with_generator(generator, [&] { delete generator; });
}
curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    return with_generator(generator, [&] { generator->stream = stream; });
}
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
    return with_generator(generator,
                          [&] { *generator = {generator->on_host, generator->stream, seed, generator->offset}; });
}
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return with_generator(generator,
                          [&] { *generator = {generator->on_host, generator->stream, generator->seed, offset}; });
}
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    return with_generator(generator, [] {});
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
    return generate<1>(__func__, generator, out, count,
                       [](Generator::Sequence& from, unsigned* to) { *to = from.next(); });
}
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* out, size_t count) {
    return generate_uniform(__func__, generator, out, count);
}
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* out, size_t count) {
    return generate_uniform(__func__, generator, out, count);
}
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* out, size_t count, float mean, float spread) {
    return generate_normal(__func__, generator, out, count, mean, spread);
}
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* out, size_t count, double mean,
                                          double spread) {
    return generate_normal(__func__, generator, out, count, mean, spread);
}
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* out, size_t count, float mean,
                                       float spread) {
    return generate_normal(__func__, generator, out, count, mean, spread, true);
}
}
// NOLINTEND(readability-identifier-naming)

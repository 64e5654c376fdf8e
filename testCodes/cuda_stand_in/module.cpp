// One variant of the CUDA kernels, compiled for the host. Each is a library of its own so that its
// thread-local segment is exactly its shared memory.
#include <link.h>

#include <array>
#include <string_view>

#ifdef KYOHO_LOOP
#include "cuda/loop.cu"
#elif defined(KYOHO_MASSLESS)
#include "cuda/massless.cu"
#else
#include "cuda/kernels.cu"
#endif

namespace kyoho::stand_in {
namespace {

Bytes shared_memory() {
  static thread_local std::byte anchor;
  Bytes segment{&anchor, 0};
  const auto find = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
    Bytes& found = *static_cast<Bytes*>(data);
    auto* start = static_cast<std::byte*>(library->dlpi_tls_data);
    for (int k = 0; start != nullptr && k < library->dlpi_phnum; ++k) {
      const auto& header = library->dlpi_phdr[k];
      if (header.p_type == PT_TLS && found.start >= start && found.start < start + header.p_memsz) {
        found = {start, header.p_memsz};
        return 1;
      }
    }
    return 0;
  };
  dl_iterate_phdr(find, &segment);
  return segment;
}

template <class Arguments>
Arguments arguments_of(void (*entry)(Arguments));

template <auto entry>
Kernel kernel(const char* name) {
  using Arguments = decltype(arguments_of(entry));
  const auto call = [](const void* arguments) { entry(*static_cast<const Arguments*>(arguments)); };
  return {name, sizeof(Arguments), call, shared_memory};
}

#define KERNEL_NAMED(entry) kernel<entry>(#entry)
#define KERNEL_OF(name, order, precision) KERNEL_NAMED(kyoho_##name##_##order##_##precision)
#define KERNEL_EXPANDED(name, order, precision) KERNEL_OF(name, order, precision)
#define KERNEL(name) KERNEL_EXPANDED(name, KYOHO_ONLY_ORDER, KYOHO_ONLY_PRECISION)

#ifdef KYOHO_LOOP
const std::array entries = {KERNEL(describe_loop), KERNEL(loop)};
#elif defined(KYOHO_MASSLESS)
const std::array entries = {
#if KYOHO_ONLY_ORDER < 8
    KERNEL_EXPANDED(massless_predict, KYOHO_ONLY_ORDER, 1),
    KERNEL_EXPANDED(massless_among, KYOHO_ONLY_ORDER, 1),
#endif
    KERNEL(massless_store),
    KERNEL(massless_fetch),
    KERNEL(massless_report),
    KERNEL(massless_recall),
    KERNEL(massless_around),
    KERNEL(massless_predict),
    KERNEL(massless_among)};
#else
const std::array entries = {KERNEL(describe), KERNEL(store),       KERNEL(prepare),
                            KERNEL(forces),   KERNEL(rule_forces), KERNEL(reduce),
                            KERNEL(mark),     KERNEL(gather),      KERNEL(serve)};
#endif

}  // namespace
}  // namespace kyoho::stand_in

const kyoho::stand_in::Kernel* kyoho_find_kernel(const char* name) {
  for (const auto& entry : kyoho::stand_in::entries) {
    if (std::string_view(name) == entry.name) return &entry;
  }
  return nullptr;
}

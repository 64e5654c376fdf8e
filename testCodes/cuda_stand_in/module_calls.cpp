// The driver's calls about modules. The stand-in cannot run a GPU's code. It checks an image's form
// and names, and runs the same source as compiled for the host: the stock kernels for a fat binary,
// and those with the example's pair law for a user's PTX or cubin.
#include <dlfcn.h>
#include <elf.h>

#include <cstdio>
#include <cstring>
#include <string>

#include "machine.hpp"

namespace kyoho::cuda {

using namespace stand_in;

namespace {

bool begins_with(const char* image, std::string_view magic) {
  return std::strncmp(image, magic.data(), magic.size()) == 0;
}

/// Empty unless the image is PTX or a cubin.
std::string users_code(const char* image) {
  if (!begins_with(image, ELFMAG)) return std::strstr(image, "\n.target sm_") ? image : "";
  Elf64_Ehdr header{};
  std::memcpy(&header, image, sizeof header);
  const std::size_t size = header.e_shoff + header.e_shnum * header.e_shentsize;
  return header.e_machine == EM_CUDA ? std::string(image, size) : "";
}

const Image& image_of(const DriverCall& call, Module module) {
  const auto found = call.gpu().modules.find(reinterpret_cast<Image*>(module));
  call.require(found != call.gpu().modules.end(), "the module must be loaded in this context");
  return *found->second;
}

std::string beside_this_library(const std::string& name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&resources_held), &self);
  const std::string path = self.dli_fname;
  return path.substr(0, path.rfind('/') + 1) + name;
}

}  // namespace

Result cuModuleLoadDataEx(Module* module, const void* image, unsigned count, int* options,
                          void** values) {
  BEGIN_CALL(context, out_of_memory);
  const auto* bytes = static_cast<const char*>(image);
  const bool is_fatbin = begins_with(bytes, "\x50\xed\x55\xba");
  if (is_fatbin && call.gpu().condition == "no-kernels") return no_binary_for_gpu;
  auto loaded = std::make_unique<Image>(Image{is_fatbin ? "" : users_code(bytes)});
  if (is_fatbin || !loaded->users_code.empty()) {
    Image* handle = loaded.get();
    call.gpu().modules[handle] = std::move(loaded);
    *module = reinterpret_cast<Module>(handle);
    return success;
  }
  std::map<int, void*> given;
  for (unsigned k = 0; k < count; ++k) given[options[k]] = values[k];
  std::snprintf(static_cast<char*>(given[jit_error_log]),
                reinterpret_cast<std::size_t>(given[jit_error_log_size]),
                "the stand-in finds no .target");
  return invalid_ptx;
}

Result cuModuleUnload(Module module) {
  BEGIN_CALL(context, success);
  image_of(call, module);
  call.gpu().modules.erase(reinterpret_cast<Image*>(module));
  return success;
}

Result cuModuleGetFunction(Function* function, Module module, const char* name) {
  BEGIN_CALL(context, out_of_memory);
  const std::string& code = image_of(call, module).users_code;
  if (!code.empty() && code.find(name) == std::string::npos) return not_found;
  std::string variant = name + std::strlen(name) - std::strlen("4_1");
  // One module has the kernels for massless particles in all precisions.
  if (std::strstr(name, "_massless_") != nullptr) variant.back() = '2';
  const char* kind = !code.empty()                     ? "example_"
                     : std::strstr(name, "_loop_")     ? "loop_"
                     : std::strstr(name, "_massless_") ? "massless_"
                                                       : "kernels_";
  const std::string file = beside_this_library(kind + variant + ".so");
  void* library = dlopen(file.c_str(), RTLD_NOW);
  call.require(library != nullptr, ("cannot load " + file).c_str());
  const auto find =
      reinterpret_cast<decltype(&kyoho_find_kernel)>(dlsym(library, "kyoho_find_kernel"));
  const Kernel* kernel = find(name);
  if (kernel == nullptr) return not_found;
  *function = reinterpret_cast<Function>(&(call.gpu().functions[kernel] = kernel));
  return success;
}

Result cuFuncSetAttribute(Function function, int attribute, int value) {
  BEGIN_CALL(context, unknown_error);
  call.require(attribute == function_most_dynamic_shared_memory &&
                   static_cast<unsigned>(value) <= most_shared_bytes,
               "the stand-in has only the limit on dynamic shared memory, up to the device's");
  call.gpu().most_dynamic_shared_bytes[*reinterpret_cast<const Kernel* const*>(function)] = value;
  return success;
}

Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Function /*function*/, int threads,
                                                   std::size_t /*shared_bytes*/) {
  BEGIN_CALL(context, unknown_error);
  *blocks = threads <= 128 ? 2 : 1;
  return success;
}

}  // namespace kyoho::cuda

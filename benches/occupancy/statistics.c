// statistics SPIR-V ENTRY FIRST: compiles a compute shader with the first Vulkan driver, and prints
// what that reports of it. Binding 0 is a uniform if FIRST is "uniform", and all others are storage.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define BINDINGS 8
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) if ((call) < 0) fputs("failed: " #call "\n", stderr), exit(1)

static VkDevice open_device(void) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstance instance;
    CHECK(vkCreateInstance(&(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, 0, &instance));
    VkPhysicalDevice card;
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &card));

    // wgpu asks for robust access, which costs a few instructions.
    VkPhysicalDeviceRobustness2FeaturesEXT robust = {TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT), .robustBufferAccess2 = 1};
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR reports = {
        TYPE(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR), &robust, .pipelineExecutableInfo = 1};
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo description = {
        TYPE(DEVICE_CREATE_INFO), &reports, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames = (const char *[]){"VK_EXT_robustness2", "VK_KHR_pipeline_executable_properties"},
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.robustBufferAccess = 1}};
    VkDevice device;
    CHECK(vkCreateDevice(card, &description, 0, &device));
    return device;
}

static VkPipelineLayout layout_of(VkDevice device, int has_uniform) {
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    for (int i = 0; i < BINDINGS; i++) {
        VkDescriptorType type = i == 0 && has_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    }
    VkDescriptorSetLayoutCreateInfo group = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = BINDINGS, .pBindings = bindings};
    VkDescriptorSetLayout set;
    CHECK(vkCreateDescriptorSetLayout(device, &group, 0, &set));
    VkPipelineLayoutCreateInfo description = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set};
    VkPipelineLayout layout;
    CHECK(vkCreatePipelineLayout(device, &description, 0, &layout));
    return layout;
}

int main(int count, char **arguments) {
    static uint32_t words[1 << 20];
    FILE *file = count == 4 ? fopen(arguments[1], "rb") : 0;
    CHECK(file ? 0 : -1);
    VkShaderModuleCreateInfo code = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = fread(words, 1, sizeof words, file), .pCode = words};

    VkDevice device = open_device();
    VkComputePipelineCreateInfo description = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO), .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = arguments[2]},
        .layout = layout_of(device, !strcmp(arguments[3], "uniform"))};
    CHECK(vkCreateShaderModule(device, &code, 0, &description.stage.module));
    VkPipelineExecutableInfoKHR executable = {TYPE(PIPELINE_EXECUTABLE_INFO_KHR)};
    CHECK(vkCreateComputePipelines(device, 0, 1, &description, 0, &executable.pipeline));

    VkPipelineExecutableStatisticKHR statistics[64];
    uint32_t found = 64;
    for (uint32_t i = 0; i < found; i++) statistics[i] = (VkPipelineExecutableStatisticKHR){TYPE(PIPELINE_EXECUTABLE_STATISTIC_KHR)};
    PFN_vkGetPipelineExecutableStatisticsKHR read = (void *)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
    CHECK(read(device, &executable, &found, statistics));
    for (uint32_t i = 0; i < found; i++) printf("%s=%lu\n", statistics[i].name, statistics[i].value.u64);
}

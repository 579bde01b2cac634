/* Compiling and loading a kernel on a thread of its own, for which nothing ever waits. */
#ifndef CLARION_DEVICE_CPU_TUNING_ORDER_H
#define CLARION_DEVICE_CPU_TUNING_ORDER_H

#include "device/cpu/loader.h"

struct order;

/* Copies the request, and all that it points to. NULL while another order runs in this process, or without memory. */
struct order *order_place(const struct kernel_request *request);

bool order_is_done(const struct order *order);

/* Ends the caller's hold. Returns the code if it is ready, which is then the caller's; otherwise NULL. */
struct loaded_kernel *order_close(struct order *order);

#endif

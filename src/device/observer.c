#include "device/observer.h"

const struct observer *_Atomic observer;

void set_observer(const struct observer *chosen)
{
    if (chosen)
        observer = chosen;
}

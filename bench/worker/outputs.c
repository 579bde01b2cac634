#include "outputs.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

/* One comes before each output. */
struct heading {
    size_t element, size;
};

void save_outputs(const struct job *job, FILE *file)
{
    job_reset_outputs(job);
    job_run(job);
    for (const struct output *output = job->outputs; output < job->outputs + job->output_count; output++) {
        struct heading heading = {output->element, output->size};
        void *bytes = job_read_output(job, output);
        if (!file || !fwrite(&heading, sizeof heading, 1, file) || !fwrite(bytes, output->size, 1, file) ||
            fflush(file))
            err(EXIT_FAILURE, "cannot write an output");
        free(bytes);
    }
}

/* NULL at the file's end. */
static void *read_output(FILE *file, struct heading *heading)
{
    if (!fread(heading, sizeof *heading, 1, file))
        return NULL;
    void *bytes = allocate(heading->size, 1);
    if (!fread(bytes, heading->size, 1, file))
        errx(EXIT_FAILURE, "cannot read an output");
    return bytes;
}

static bool elements_agree(const struct description *description, struct heading heading, const void *first,
                           const void *second)
{
    const struct element_type *type = &element_types[heading.element];
    size_t count = heading.size / type->size, differing = 0;
    bool has_content = false;
    for (size_t i = 0; i < count; i++) {
        double a = get_element(first, heading.element, i), b = get_element(second, heading.element, i);
        double scale = type->is_real && fabs(a) > 1 ? fabs(a) : 1;
        differing += !(fabs(a - b) / scale <= description->tolerance);
        has_content |= a != 0;
    }
    return has_content && (double)differing <= description->outliers * (double)count;
}

bool outputs_agree(const struct description *description, const char *first_path, const char *second_path)
{
    FILE *first = fopen(first_path, "rb"), *second = fopen(second_path, "rb");
    if (!first || !second)
        err(EXIT_FAILURE, "cannot open an output");
    bool agree = true;
    struct heading heading, other;
    for (void *a; agree && (a = read_output(first, &heading));) {
        void *b = read_output(second, &other);
        agree = b && other.size == heading.size && elements_agree(description, heading, a, b);
        free(a);
        free(b);
    }
    fclose(first);
    fclose(second);
    return agree;
}

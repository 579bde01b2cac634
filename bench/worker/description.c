#include "description.h"

#include <err.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 4 };

/* The first four are the roles. */
enum key { KEY_FAMILY = ROLE_PASS + 1, KEY_SIZE, KEY_RANGE, KEY_GROUP, KEY_TOLERANCE, KEY_OPERATIONS, KEY_BYTES };
static const char *const keys[] = {"read",  "write", "local",     "pass",       "family", "size",
                                   "range", "group", "tolerance", "operations", "bytes",  NULL};

static char *read_source(const char *path)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file)
        err(EXIT_FAILURE, "cannot read %s", path);
    if (getdelim(&text, &capacity, '\0', file) <= 0 || !feof(file))
        errx(EXIT_FAILURE, "%s is empty, or is not text in UTF-8", path);
    fclose(file);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        memset(text, ' ', strlen(byte_order_mark));
    return text;
}

static void read_size(struct scanner *scanner, struct sizes *sizes, enum scale scale, int first_size)
{
    static const char *const scale_names[SCALE_COUNT] = {"tiny", "cpu", "gpu"};
    struct word name = scan_word(scanner);
    if (find_size(sizes, name.text))
        refuse(scanner, "there is already a size '%s'", name.text);
    if (sizes->count == MOST_SIZES)
        refuse(scanner, "there are more than %d sizes", MOST_SIZES);
    int values[SCALE_COUNT];
    for (int i = 0; i < SCALE_COUNT; i++) {
        scan_token(scanner, i ? "," : "=");
        scan_token(scanner, scale_names[i]);
        values[i] = scan_count(scanner);
    }
    sizes->names[sizes->count] = name;
    sizes->values[sizes->count] = first_size && !sizes->count ? first_size : values[scale];
    sizes->count++;
}

static void read_extents(struct scanner *scanner, size_t *extents)
{
    if (extents[0])
        refuse(scanner, "this was given before");
    int count = 0;
    do
        extents[count++] = scan_count(scanner);
    while (count < MOST_DIMENSIONS && scan_if(scanner, ","));
}

static void check_group(const struct scanner *scanner, const size_t *range, const size_t *group)
{
    for (int i = 0; i < MOST_DIMENSIONS; i++)
        if (group[i] ? !range[i] || range[i] % group[i] : range[i])
            refuse(scanner, "the group does not divide a range above it, in dimension %d", i);
}

static void read_shape(struct scanner *scanner, struct argument *argument)
{
    scan_token(scanner, "[");
    argument->count = scan_count(scanner);
    if (argument->role != ROLE_LOCAL && scan_if(scanner, ",")) {
        if (argument->element != BYTES && argument->element != FLOATS)
            refuse(scanner, "an image is of uchar or float");
        argument->width = argument->count;
        argument->height = scan_count(scanner);
        argument->count *= argument->height * CHANNELS;
    }
    scan_token(scanner, "]");
}

static struct argument read_argument(struct scanner *scanner, enum role role)
{
    struct argument argument = {role, .element = scan_choice(scanner, "type", element_names)};
    const struct element_type *type = &element_types[argument.element];
    scan_word(scanner); /* The name is for the reader. */
    if (role == ROLE_PASS) {
        scan_token(scanner, "=");
        argument.low = scan_number(scanner, type->least, type->most);
        return argument;
    }
    read_shape(scanner, &argument);
    if (role != ROLE_LOCAL && scan_if(scanner, "from")) {
        argument.low = scan_number(scanner, type->least, type->most);
        scan_token(scanner, "below");
        argument.high = scan_number(scanner, argument.low, type->most + 1);
    }
    return argument;
}

static void read_line(struct scanner *scanner, struct description *description, enum scale scale, int first_size)
{
    static const char *const real_types[] = {"float", "double", NULL};
    int key = scan_choice(scanner, "setting", keys);
    switch (key) {
    case KEY_FAMILY: description->family = scan_word(scanner); break;
    case KEY_SIZE: read_size(scanner, &description->sizes, scale, first_size); break;
    case KEY_RANGE: read_extents(scanner, description->range); break;
    case KEY_GROUP:
        read_extents(scanner, description->group);
        check_group(scanner, description->range, description->group);
        break;
    case KEY_TOLERANCE:
        description->tolerance = scan_number(scanner, 0, DBL_MAX);
        description->outliers = scan_if(scanner, "except") ? scan_number(scanner, 0, 1) : 0;
        break;
    case KEY_OPERATIONS: {
        bool is_double = scan_choice(scanner, "peak for", real_types);
        *(is_double ? &description->double_operations : &description->float_operations) =
            scan_number(scanner, 0, DBL_MAX);
        break;
    }
    case KEY_BYTES: description->bytes = scan_number(scanner, 0, DBL_MAX); break;
    default:
        if (description->argument_count == MOST_ARGUMENTS)
            refuse(scanner, "there are more than %d arguments", MOST_ARGUMENTS);
        description->arguments[description->argument_count++] = read_argument(scanner, key);
    }
    scan_end(scanner);
}

struct description read_description(const char *path, enum scale scale, int first_size)
{
    static const char mark[] = "//:";
    struct description description = {.source = read_source(path), .family = {"other"}};
    struct scanner scanner = {path, .sizes = &description.sizes};
    char *copy = strdup(description.source), *rest = copy;
    if (!copy)
        errx(EXIT_FAILURE, "out of memory");
    while (rest) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "\r")] = '\0';
        line += strspn(line, " \t");
        scanner.line++;
        if (strncmp(line, mark, strlen(mark)) == 0) {
            scanner.next = line + strlen(mark);
            read_line(&scanner, &description, scale, first_size);
        }
    }
    free(copy);
    return description;
}

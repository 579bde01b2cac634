/* Which drivers and layers there are, by the rules of the ICD loaders. The command follows them too. */
#ifndef CLARION_LOADER_SEARCH_H
#define CLARION_LOADER_SEARCH_H

/* The file is the one that names the library, or null. If that cannot be read, the library is "". */
typedef void library_visitor(const char *library, const char *icd_file, void *data);

enum searched { SEARCHED_SYSTEM, SEARCHED_CHOICE };

/* Visits the libraries in OCL_ICD_FILENAMES, and then what OCL_ICD_VENDORS chooses, or else the system's. Those are in
 * the folder, or in the registry if it is null. A library may come more than once. */
enum searched search_drivers(const char *vendors_folder, library_visitor *visit, void *data);

/* The last is the nearest to the program. */
void search_layers(library_visitor *visit, void *data);

#endif

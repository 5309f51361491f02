/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Appending in batches, since work-items would fight over a list's counter for each item. A batch
 * holds words, and starts with a count of 0. */

#include "features/list.h"

/* A GPU's work-item may add up to two words for each lane. */
#define BATCH_WORDS (GPU ? 2 * LANES : 1024)

typedef struct {
  int count;
  uint words[BATCH_WORDS];
} Batch;

INLINE void
empty_into (Batch *batch, List list, int first, int item_words)
{
  for (int i = 0; first >= 0 && i < batch->count; i++)
    ITEMS (uint, list)[first * item_words + i] = batch->words[i];
  batch->count = 0;
}

INLINE void
add_word (Batch *batch, List list, int item_words, uint word)
{
  if (!GPU && batch->count == BATCH_WORDS)
    empty_into (batch, list, reserve (list, BATCH_WORDS / item_words), item_words);
  batch->words[batch->count++] = word;
}

/* All work-items of the group must come here. */
INLINE void
finish_batch (Batch *batch, List list, int item_words, local int *shared)
{
  empty_into (batch, list, reserve_together (list, batch->count / item_words, shared), item_words);
}

/* A key is an item of two words. The host reads it as one number, and ranks by that. */
#define KEY_WORDS 2

INLINE void
add_key (Batch *batch, List list, uint high, uint low)
{
  add_word (batch, list, KEY_WORDS, low);
  add_word (batch, list, KEY_WORDS, high);
}

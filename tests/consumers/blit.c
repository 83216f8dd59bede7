/* Draws every step of hero.h on a patterned screen, as the header's comment says to, and prints each screen. */
#include <stdio.h>

#include "hero.h"

#define REACH 30

static hero_pixel screen[2 * REACH][2 * REACH];

static void draw(const hero_step *step) {
  const hero_frame *frame = &hero_frames[step->frame];
  for (int y = 0; y < frame->h; y++)
    for (int x = 0; x < frame->w; x++) {
      uint8_t byte = hero_mask[frame->mask + y * ((frame->w + 7) / 8) + x / 8];
      hero_pixel m = byte & 0x80 >> x % 8 ? (hero_pixel)~0u : 0;
      hero_pixel pixel = hero_pixels[frame->pixels + y * frame->w + x];
      hero_pixel *dst = &screen[REACH + step->y + frame->y + y][REACH + step->x + frame->x + x];
      *dst = HERO_MASK_IS_AND_OR ? (*dst & m) | pixel : (*dst | m) & pixel;
    }
}

/* Its two arguments are the pixels of the pattern. */
int main(int count, char **words) {
  unsigned long colours[2] = {0, 0};
  if (count != 3 || sscanf(words[1], "%lu", &colours[0]) != 1 || sscanf(words[2], "%lu", &colours[1]) != 1) return 2;
  for (int a = 0; a < HERO_ANIMATION_COUNT; a++)
    for (uint32_t s = 0; s < hero_animations[a].steps; s++) {
      const hero_step *step = &hero_steps[hero_animations[a].first_step + s];
      for (int n = 0; n < 4 * REACH * REACH; n++) screen[n / (2 * REACH)][n % (2 * REACH)] = colours[n % 3 == 0];
      draw(step);
      printf("%s\t%s\t%lu\t", hero_animations[a].name, step->event ? step->event : "", (unsigned long)step->ms);
      for (int n = 0; n < 4 * REACH * REACH; n++) {
        unsigned long pixel = screen[n / (2 * REACH)][n % (2 * REACH)];
#ifdef INDEXED
        pixel = hero_palette[pixel];
#endif
        printf("%lu ", pixel);
      }
      printf("\n");
    }
  return 0;
}

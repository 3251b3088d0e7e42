/* A small, real compressor: an order-2 context model and a binary arithmetic coder.
 *
 *   comp9 -c IN ARCHIVE    writes this program, then the coded text, then the two lengths
 *   ARCHIVE                with no arguments, restores the text as `data9`
 *   comp9 -e IN OUT, comp9 -d IN OUT    code and decode plain data, for the separate-decompressor form
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint16_t chance_of_one[1 << 24]; /* by the last two bytes and the bits so far; 0 stands for a half */
static uint32_t low, high = 0xFFFFFFFF, window;

static FILE *must_open(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (!file) perror(name), exit(1);
    return file;
}

/* Codes `bit`, or decodes one when `bit` is negative. */
static int code_bit(uint32_t context, int bit, FILE *coded) {
    int decoding = bit < 0;
    uint16_t chance = chance_of_one[context] ^ 0x8000;
    uint32_t middle = low + (uint32_t)((uint64_t)(high - low) * chance >> 16);
    if (decoding) bit = window <= middle;
    if (bit) high = middle, chance += (65535 - chance) >> 4;
    else low = middle + 1, chance -= chance >> 4;
    chance_of_one[context] = chance ^ 0x8000;
    for (; (low ^ high) >> 24 == 0; low <<= 8, high = high << 8 | 255) {
        if (decoding) window = window << 8 | (getc(coded) & 255);
        else putc(low >> 24, coded);
    }
    return bit;
}

static int code_byte(int byte, FILE *coded) {
    static uint16_t history;
    int bits = 1;
    for (int place = 7; place >= 0; place--)
        bits = bits << 1 | code_bit((uint32_t)history << 8 | bits, byte < 0 ? -1 : byte >> place & 1, coded);
    history = history << 8 | (bits & 255);
    return bits & 255;
}

struct trailer { uint64_t coded_at, length; };

static int compress(FILE *text, FILE *archive, FILE *program) {
    for (int byte; program && (byte = getc(program)) != EOF;) putc(byte, archive);
    struct trailer trailer = {ftell(archive), 0};
    for (int byte; (byte = getc(text)) != EOF; trailer.length++) code_byte(byte, archive);
    for (int shift = 24; shift >= 0; shift -= 8) putc(low >> shift, archive);
    return fwrite(&trailer, sizeof trailer, 1, archive) != 1 || fclose(archive);
}

static int decompress(FILE *archive, FILE *text) {
    struct trailer trailer;
    if (fseek(archive, -(long)sizeof trailer, SEEK_END) || fread(&trailer, sizeof trailer, 1, archive) != 1) return 1;
    fseek(archive, trailer.coded_at, SEEK_SET);
    for (int i = 0; i < 4; i++) window = window << 8 | (getc(archive) & 255);
    while (trailer.length--) putc(code_byte(-1, archive), text);
    return fclose(text) != 0;
}

int main(int count, char **words) {
    if (count == 1) return decompress(must_open(words[0], "rb"), must_open("data9", "wb"));
    if (count != 4) return fputs("usage: comp9 -c|-e|-d IN OUT\n", stderr), 2;
    FILE *in = must_open(words[2], "rb"), *out = must_open(words[3], "wb");
    if (strcmp(words[1], "-d") == 0) return decompress(in, out);
    return compress(in, out, strcmp(words[1], "-c") == 0 ? must_open(words[0], "rb") : NULL);
}

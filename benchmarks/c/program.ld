/* One block that begins with a jump to `predict`. */
SECTIONS {
    . = START;
    .text : {
        KEEP(*(.start))
        *(.literal .text .literal.* .text.*)
        *(.rodata .rodata.* .data .data.* .bss .bss.* COMMON)
    }
    /DISCARD/ : { *(.eh_frame) }
}

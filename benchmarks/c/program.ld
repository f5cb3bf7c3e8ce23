/* One block, with the code first. */
ENTRY(predict)
SECTIONS {
    . = START;
    .text : {
        *(.literal .text .literal.* .text.*)
        *(.rodata .rodata.* .data .data.* .bss .bss.* COMMON)
    }
    /DISCARD/ : { *(.eh_frame .ARM.exidx*) }
}

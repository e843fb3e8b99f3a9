project('stock', 'c')

stock = shared_library('stock', 'stock.c', install: true,
  c_args: get_option('markers') ? [] : ['-DLTTNG_UST_DISABLE'])

test('check', executable('check', 'check.c', link_with: stock))

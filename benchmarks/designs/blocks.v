// Netlists from outside the corpus: benchmarks/compiling.py has Yosys synthesise each module.

module add64(input [63:0] a, b, output [64:0] y);
  assign y = a + b;
endmodule

module alu32(input [31:0] a, b, input [2:0] op, output reg [31:0] y);
  always @* case (op)
    0: y = a + b;
    1: y = a - b;
    2: y = a & b;
    3: y = a | b;
    4: y = a ^ b;
    5: y = a << b[4:0];
    6: y = a >> b[4:0];
    7: y = a < b;
  endcase
endmodule

module arbiter16(input [15:0] request, input [3:0] last, output reg [15:0] grant);
  integer i;
  reg [3:0] turn;
  always @* begin
    grant = 0;
    for (i = 16; i > 0; i = i - 1) begin
      turn = last + i;
      if (request[turn]) grant = 1 << turn;
    end
  end
endmodule

module crc32(input [31:0] state, data, output reg [31:0] y);
  integer i;
  always @* begin
    y = state;
    for (i = 0; i < 32; i = i + 1) y = (y >> 1) ^ (y[0] ^ data[i] ? 32'hEDB88320 : 0);
  end
endmodule

module divide16(input [15:0] a, b, output [15:0] y);
  assign y = a / b;
endmodule

module mac12(input [11:0] a, b, input [23:0] c, output [23:0] y);
  assign y = a * b + c;
endmodule

module max4(input [15:0] a, b, c, d, output [15:0] y);
  wire [15:0] p = a > b ? a : b, q = c > d ? c : d;
  assign y = p > q ? p : q;
endmodule

module neuron64(input [63:0] x, w, output y);
  integer i;
  reg [6:0] count;
  always @* begin
    count = 0;
    for (i = 0; i < 64; i = i + 1) count = count + (x[i] ^ w[i]);
  end
  assign y = count >= 29;
endmodule

module signed16(input signed [15:0] a, b, output signed [31:0] y);
  assign y = a * b;
endmodule

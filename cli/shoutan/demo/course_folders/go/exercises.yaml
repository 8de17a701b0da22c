- point: 棋盘
  kind: 单选
  difficulty: 1
  question: 棋子下在哪里？
  options:
  - 线段中间
  - 格子里
  - 交叉点上
  answer: C
  explanation: 棋子只下在横线与竖线的交叉点上。

- point: 棋盘
  kind: 填空
  difficulty: 2
  question: 19 路棋盘有几个交叉点？
  answer: '361'
  explanation: 19 × 19 = 361。

- point: 棋盘
  kind: 填空
  difficulty: 2
  question: 棋盘正中的星叫什么？
  answer: 天元
  explanation: 正中的星叫天元。

- point: 棋盘
  kind: 填空
  difficulty: 3
  question: 9 路棋盘最外一圈有几个交叉点？
  answer: '32'
  explanation: 每边 9 个，四个角各多算一次：36 − 4。

- point: 棋盘
  kind: 多选
  difficulty: 3
  question: 不让子的对局中，哪些说法正确？
  options:
  - 棋子可以挪动
  - 黑棋先下
  - 每次只下一子
  answer: BC
  explanation: 黑先白后，一次一子，落子不移。

- point: 气
  kind: 填空
  difficulty: 1
  question: |-
    黑棋有几口气？

    ```board
    X . . . .
    . . . . .
    . . . . .
    . . . . .
    . . . . .
    ```
  answer: '2'
  explanation: 角上的棋子只有两个相邻的点。

- point: 气
  kind: 填空
  difficulty: 2
  question: |-
    黑棋有几口气？

    ```board
    . . . . .
    . . . . .
    . X X . .
    . . . . .
    . . . . .
    ```
  answer: '6'
  explanation: 上下各两口，左右各一口。

- point: 气
  kind: 填空
  difficulty: 2
  question: |-
    黑棋有几口气？

    ```board
    . X X O .
    . O . . .
    . . . . .
    . . . . .
    . . . . .
    ```
  answer: '2'
  explanation: 只剩左上角和右边黑子的下方。

- point: 气
  kind: 填空
  difficulty: 3
  question: |-
    黑棋有几口气？

    ```board
    . . . . .
    . X X . .
    . X . . .
    . . . . .
    . . . . .
    ```
  answer: '7'
  explanation: 弯里的空点只数一次。

- point: 气
  kind: 填空
  difficulty: 3
  question: |-
    黑棋有几口气？

    ```board
    . . . . .
    . O X O .
    . X X X .
    . . O . .
    . . . . .
    ```
  answer: '5'
  explanation: 上面一口，左右两颗黑子各两口。

- point: 提子
  kind: 单选
  difficulty: 1
  question: |-
    黑下在哪里能提子？

    ```board
    . . . . .
    . a X . .
    . X O b .
    . . X c .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: B
  explanation: b 是白子的最后一口气。

- point: 提子
  kind: 填空
  difficulty: 2
  question: |-
    黑下在 a 能提几个子？

    ```board
    O O a . .
    X X . . .
    . . . . .
    . . . . .
    . . . . .
    ```
  answer: '2'
  explanation: 两颗白子相连，一起被提。

- point: 提子
  kind: 判断
  difficulty: 2
  question: 一块棋只剩一口气时，就要拿出棋盘。
  answer: 错
  explanation: 没有气才被提。

- point: 提子
  kind: 填空
  difficulty: 3
  question: |-
    黑下在 a 能提几个子？

    ```board
    O a O X .
    X . X . .
    . . . . .
    . . . . .
    . . . . .
    ```
  answer: '2'
  explanation: a 同时是两颗白子的最后一口气。

- point: 提子
  kind: 填空
  difficulty: 3
  question: |-
    黑下在 a 能提几个子？

    ```board
    . X X . .
    X O O X .
    X O a . .
    . X . . .
    . . . . .
    ```
  answer: '3'
  explanation: 三颗白子只剩 a 这一口气。

- point: 打吃
  kind: 填空
  difficulty: 1
  question: 被打吃的棋还剩几口气？
  answer: '1'
  explanation: 只剩一口气才叫被打吃。

- point: 打吃
  kind: 单选
  difficulty: 2
  question: |-
    黑下在哪里是打吃？

    ```board
    . . . . .
    . b X . .
    . X O c .
    . . . a .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: C
  explanation: 下在 c 后，白子只剩下方一口气。

- point: 打吃
  kind: 多选
  difficulty: 2
  question: 哪些办法可能解除打吃？
  options:
  - 提掉包围自己的子
  - 停一手
  - 长出去增加气
  answer: AC
  explanation: 两种办法都能让气变多。

- point: 打吃
  kind: 单选
  difficulty: 3
  question: |-
    黑下在哪里是打吃？

    ```board
    X O O a .
    . X . b .
    . . c . .
    . . . . .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: A
  explanation: 两颗白子原有两口气，a 是其中之一。

- point: 打吃
  kind: 简答
  difficulty: 3
  question: 被打吃时，为什么不一定要逃？
  answer: 逃出后可能仍被吃，损失更大；别处也可能有更大的棋。
  key_points:
  - 逃不掉会损失更多
  - 要比较别处的价值
  explanation: 要点：逃不掉会损失更多；要比较别处的价值。

- point: 连接
  kind: 判断
  difficulty: 1
  question: 斜着相邻的两颗黑子共用全部的气。
  answer: 错
  explanation: 沿直线相邻才是一块棋。

- point: 连接
  kind: 单选
  difficulty: 2
  question: |-
    黑下在哪里能连成一块？

    ```board
    . . . . .
    . a O . .
    . X b X .
    . . O c .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: B
  explanation: b 与两颗黑子都相邻。

- point: 连接
  kind: 填空
  difficulty: 2
  question: |-
    黑棋有几块？

    ```board
    . . . . .
    . X X . .
    . . . X .
    . . . X .
    . . . . .
    ```
  answer: '2'
  explanation: 斜着相邻不算连接。

- point: 连接
  kind: 填空
  difficulty: 3
  question: |-
    黑棋有几块？

    ```board
    X . X . .
    . X X . .
    X . . X .
    X . . X .
    . . . . .
    ```
  answer: '4'
  explanation: 左上角、左边、中间和右边各一块。

- point: 连接
  kind: 单选
  difficulty: 3
  question: |-
    黑下在哪里能连成一块？

    ```board
    . b . . .
    . X O . .
    . c X X .
    . . a . .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: C
  explanation: c 是断点，要自己先占。

- point: 禁入点
  kind: 判断
  difficulty: 1
  question: 只要能提子，就可以下在四周都是对方棋子的点上（打劫除外）。
  answer: 对
  explanation: 提子之后自己就有气了。

- point: 禁入点
  kind: 单选
  difficulty: 2
  question: |-
    哪个点是黑棋的禁入点？

    ```board
    c O . O b
    O . . . .
    . . a . .
    . . . . .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: C
  explanation: 下在 c 没有气，也提不了子。

- point: 禁入点
  kind: 判断
  difficulty: 2
  question: 黑棋的禁入点，白棋也一定不能下。
  answer: 错
  explanation: 禁入点是对一方而言的。

- point: 禁入点
  kind: 单选
  difficulty: 3
  question: |-
    哪个点是黑棋的禁入点？

    ```board
    a O X . .
    O X . . .
    . . . . .
    . . . . O
    . c . O b
    ```
  options:
  - a
  - b
  - c
  answer: B
  explanation: 下在 a 能提子，下在 b 不能。

- point: 禁入点
  kind: 单选
  difficulty: 3
  question: |-
    哪个点是黑棋的禁入点？

    ```board
    X b O . .
    O O . . .
    . . . . .
    . . O . .
    . O a c O
    ```
  options:
  - a
  - b
  - c
  answer: B
  explanation: 下在 b 后，两颗黑子一起没有了气。

- point: 打劫
  kind: 判断
  difficulty: 1
  question: 对方刚提劫，我可以马上提回。
  answer: 错
  explanation: 必须先在别处下一手。

- point: 打劫
  kind: 填空
  difficulty: 2
  question: 打劫时，下在别处逼对方应的棋叫什么？
  answer: 劫材
  explanation: 对方应了劫材，才能提回。

- point: 打劫
  kind: 填空
  difficulty: 2
  question: |-
    黑下在 a 能提几个子？

    ```board
    X O a O .
    . X O . .
    . . . . .
    . . . . .
    . . . . .
    ```
  answer: '1'
  explanation: 提一子后形成劫。

- point: 打劫
  kind: 单选
  difficulty: 3
  question: 不许马上提回劫，是为了什么？
  options:
  - 让棋子更少
  - 照顾先下的一方
  - 避免局面无限重复
  answer: C
  explanation: 否则双方可以永远提下去。

- point: 打劫
  kind: 判断
  difficulty: 3
  question: 对方一手提了我两颗子，我马上提回他一颗，这违反打劫的规则。
  answer: 错
  explanation: 这是打二还一，局面没有重复。

- point: 双打吃
  kind: 填空
  difficulty: 1
  question: 双打吃同时打吃几块棋？
  answer: '2'
  explanation: 一手棋让两块棋都只剩一口气。

- point: 双打吃
  kind: 单选
  difficulty: 2
  question: |-
    黑下在哪里是双打吃？

    ```board
    . X . . .
    X O a . .
    . . O X .
    . b X . .
    . . . c .
    ```
  options:
  - a
  - b
  - c
  answer: A
  explanation: a 是两颗白子共同的气。

- point: 双打吃
  kind: 判断
  difficulty: 2
  question: 打吃连在一起的两颗子，就是双打吃。
  answer: 错
  explanation: 连在一起的只算一块棋。

- point: 双打吃
  kind: 单选
  difficulty: 3
  question: |-
    黑下在哪里是双打吃？

    ```board
    X O c O X
    . b . a .
    . . . . .
    . . . . .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: C
  explanation: 只有 c 是两颗白子共同的气。

- point: 双打吃
  kind: 单选
  difficulty: 3
  question: 哪种棋形最怕双打吃？
  options:
  - 连成一块且气多
  - 气紧又有断点
  - 已有两只真眼
  answer: B
  explanation: 断点常常是两块棋共同的气。

- point: 征子
  kind: 单选
  difficulty: 1
  question: 征子时，进攻方的每一手都是什么？
  options:
  - 打吃
  - 做眼
  - 提劫
  answer: A
  explanation: 一旦不打吃，对方就能逃脱。

- point: 征子
  kind: 填空
  difficulty: 2
  question: 征子顺利时，逃的一方每长一手后有几口气？
  answer: '2'
  explanation: 再被打吃，又只剩一口。

- point: 征子
  kind: 单选
  difficulty: 2
  question: 征子的路线大致是什么样？
  options:
  - 一条横线
  - 一个圆圈
  - 曲折的斜线
  answer: C
  explanation: 左右轮流打吃，棋子沿斜线前进。

- point: 征子
  kind: 填空
  difficulty: 3
  question: 特意下在征子路上接应的棋叫什么？
  answer: 引征
  explanation: 引征可以让征子不再成立。

- point: 征子
  kind: 判断
  difficulty: 3
  question: 已经看出会被征掉，继续逃只会损失更多。
  answer: 对
  explanation: 每逃一手就多送一子。

- point: 眼
  kind: 判断
  difficulty: 1
  question: 假眼最终可能被迫填上。
  answer: 对
  explanation: 围眼的棋被打吃时只能粘上。

- point: 眼
  kind: 填空
  difficulty: 2
  question: 围住角上的一个点，最少要几颗棋子（不算斜角）？
  answer: '2'
  explanation: 角上的点只有两个相邻的点。

- point: 眼
  kind: 填空
  difficulty: 2
  question: 中腹的真眼，一般至少要占住几个斜角？
  answer: '3'
  explanation: 被对方占去两个就是假眼。

- point: 眼
  kind: 单选
  difficulty: 3
  question: |-
    a 是黑棋的什么？

    ```board
    a X O . .
    X O O . .
    . . . . .
    . . . . .
    . . . . .
    ```
  options:
  - 假眼
  - 禁入点
  - 真眼
  answer: A
  explanation: 斜角被白占住，两颗黑子没有连上。

- point: 眼
  kind: 填空
  difficulty: 3
  question: 一颗接一颗连成一块，围出中腹的一只眼，最少要几颗棋子？
  answer: '7'
  explanation: 上下左右四颗，再加三个斜角。

- point: 死活
  kind: 填空
  difficulty: 1
  question: 一块棋靠自己做活，至少要几只真眼？
  answer: '2'
  explanation: 对方不能同时下在两只眼里。

- point: 死活
  kind: 单选
  difficulty: 2
  question: |-
    黑下在哪里能做活？

    ```board
    a b c X O
    X X X X O
    O O O O O
    . . . . .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: B
  explanation: 下在中间，左右各成一只眼。

- point: 死活
  kind: 单选
  difficulty: 2
  question: |-
    白下在哪里能杀黑？

    ```board
    X a b c X
    X X X X X
    O O O O O
    . . . . .
    . . . . .
    ```
  options:
  - a
  - b
  - c
  answer: B
  explanation: 点在直三的中间，黑只有一只眼。

- point: 死活
  kind: 多选
  difficulty: 3
  question: 被围住且棋形没有缺陷，哪些眼位即使自己先下也活不了？
  options:
  - 直三
  - 直四
  - 方四
  - 直二
  answer: CD
  explanation: 直二和方四都做不出两只眼。

- point: 死活
  kind: 简答
  difficulty: 3
  question: 为什么有两只真眼的棋不会被提？
  answer: 对方要同时占住两只眼，但一次只能下一子，而每只眼都是禁入点。
  key_points:
  - 一次只能下一子
  - 两只眼都是禁入点
  explanation: 要点：一次只能下一子；两只眼都是禁入点。

- point: 胜负
  kind: 判断
  difficulty: 1
  question: 数子之前要先拿掉死子。
  answer: 对
  explanation: 死子所在的点归对方。

- point: 胜负
  kind: 单选
  difficulty: 2
  question: 数子法数的是什么？
  options:
  - 只数提掉的子
  - 活子和围住的空点
  - 只数空点
  answer: B
  explanation: 子和空都算。

- point: 胜负
  kind: 填空
  difficulty: 2
  question: 19 路棋盘上，黑得 190 子，其余全归白，白得几子？
  answer: '171'
  explanation: 361 − 190 = 171。

- point: 胜负
  kind: 单选
  difficulty: 3
  question: 黑贴 3¾ 子，黑得 184 子，结果是？
  options:
  - 黑胜
  - 白胜
  - 和棋
  answer: B
  explanation: 184 小于 184¼。

- point: 胜负
  kind: 单选
  difficulty: 3
  question: 黑贴 3¾ 子，黑得 185 子，黑胜多少？
  options:
  - ¼ 子
  - ¾ 子
  - 4½ 子
  answer: B
  explanation: 185 − 184¼ = ¾。

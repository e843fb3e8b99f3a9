-- A small workload for sqlite3: fill two tables, index one, and query them.
create view n(i) as
  with recursive c(i) as (select 1 union all select i + 1 from c where i < 5000) select i from c;
create table users(id integer primary key, name text, city text);
create table orders(id integer primary key, user int, item text, price real);
insert into users select i, printf('user%d', i), char(65 + i % 26) from n where i % 4 = 0;
insert into orders select i, i * 7919 % 1000 * 4, hex(i % 97), i % 500 / 4.0 from n;
create index by_user on orders(user);
select city, sum(price) from orders join users on users.id = user group by 1 order by 2 desc limit 3;
update orders set price = price * 1.1 where user % 3 = 0;
delete from orders where price > 100;
